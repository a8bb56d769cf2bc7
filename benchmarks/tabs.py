"""Listing and cleaning up 200 tabs. Run as `python -m benchmarks.tabs`."""

import asyncio
import os
import statistics
import tempfile
import time
from contextlib import closing

from pie_host import Pie
from pie_host.protocol.cards import Card, Choice
from tests.support.web import OFFLINE_ARGS, Web

TABS = 200
SITES = 5
BATCH = 20
ROUNDS = 20


async def main(web: Web) -> None:
    cards: list[Card] = []

    def approve(card: Card) -> Choice:
        cards.append(card)
        return "approve"

    # Two tabs at each address. Few processes, so that 200 tabs fit a small machine.
    urls = [web.page(f"<p>{number}", f"site{number % SITES}.test") for number in range(TABS // 2)] * 2
    async with Pie.launch(browser_args=[*OFFLINE_ARGS, "--process-per-site"], on_card=approve) as pie:
        for start in range(0, TABS, BATCH):
            await pie.call("open_tab", url=urls[start : start + BATCH])
        await pie.reset()
        times = []
        for _ in range(ROUNDS):
            started = time.perf_counter()
            listing = await pie.call("list_tabs")
            times.append((time.perf_counter() - started) * 1000)
        print("| Measure | Result |\n|---|---|")
        print(
            f"| List {len(listing.data)} tabs | median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms |"
        )
        cards.clear()
        started = time.perf_counter()
        run = await pie.run("/close_duplicate_tabs")
        print(f"| Clean up | {len(cards)} card, {time.perf_counter() - started:.1f} s: {run.answer.strip()} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, closing(Web()) as server:
        os.environ["PIE_HOME"] = home
        asyncio.run(main(server))
