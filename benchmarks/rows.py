"""Rows into Django admin from one recorded task, against the same steps through Playwright MCP.

python -m benchmarks.rows [ROWS [PEER_ROWS]]
"""

import asyncio
import os
import sys
import tempfile
import time
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path

import psutil

from benchmarks.peers.agents import PlaywrightMcp
from benchmarks.peers.install import install
from pie_host import Pie
from tests.programs.customers import ADD_PAGE, COLUMNS, as_stored, customers, record_skill, write_rows
from tests.support.django_site import django_site
from tests.support.model import ScriptedModel
from tests.support.web import OFFLINE_ARGS


def megabytes():
    """The host's own memory, and the browser's."""
    host, browser = psutil.Process(), 0
    for child in host.children(recursive=True):
        with suppress(psutil.Error):
            browser += child.memory_full_info().uss if "chrom" in child.name().lower() else 0
    return f"{host.memory_info().rss >> 20} / {browser >> 20}"


async def time_pie(site, folder, count):
    cards, memory = [], {}

    def note_memory(item):
        if getattr(item, "widget", "") == "rows":
            for mark in (count // 10, count // 2, count):
                if item.data["done"] >= mark and mark not in memory:
                    memory[mark] = megabytes()

    with closing(ScriptedModel()) as model:
        async with Pie.launch(browser_args=OFFLINE_ARGS, on_card=lambda card: cards.append(card) or "approve") as pie:
            skill = await record_skill(pie, site, model)
            cards.clear()
            model.requests.clear()
            file = write_rows(folder / "rows.csv", customers(count))
            started = time.perf_counter()
            run = await pie.run(skill, rows=file, on_item=note_memory, **model.options)
            seconds = time.perf_counter() - started
    assert site.customers() == as_stored(customers(count)), run.answer
    print(f"Pie: {len(cards)} cards, {len(model.requests)} model calls.")
    print("Host / browser memory in MB:", ", ".join(f"{used} at row {row}" for row, used in memory.items()), end="\n\n")
    return seconds


async def time_peer(site, count):
    """It is given selectors, so it needs no snapshot. The list is as long as it was for most of Pie's rows."""
    rows = customers(count + 1, "Peer")
    async with AsyncExitStack() as stack:
        peer = PlaywrightMcp()
        await peer.start(stack)
        await peer.open(site.url(ADD_PAGE))
        for row in rows:
            if row is rows[1]:  # The first only warms it up.
                started = time.perf_counter()
            kinds = ["textbox", "textbox", "textbox", "combobox"]
            fields = [
                {"name": name, "target": f"#id_{name.lower()}", "value": value, "type": kind}
                for name, value, kind in zip(COLUMNS, row, kinds, strict=True)
            ]
            await peer.tool("browser_navigate", url=site.origin + ADD_PAGE)
            await peer.tool("browser_fill_form", fields=fields)
            await peer.tool("browser_click", target="[name=_save]")
        seconds = time.perf_counter() - started
    assert site.customers()[-len(rows) :] == as_stored(rows)
    return seconds


async def main(folder, count=500, sample=12):
    with django_site(folder) as site:
        ours = await time_pie(site, folder, count)
        theirs = await time_peer(site, sample)
    print("| Tool | Rows timed | Seconds | Milliseconds a row |\n|---|---|---|---|")
    for name, rows, seconds in (("Pie", count, ours), (f"{PlaywrightMcp.name}, on a sample", sample, theirs)):
        print(f"| {name} | {rows} | {seconds:.1f} | {seconds / rows * 1000:.0f} |")
    print(f"\nPie takes {ours / count / (theirs / sample):.0%} of the peer's time.")


if __name__ == "__main__":
    install()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PIE_HOME"] = str(Path(scratch, "home"))
        asyncio.run(main(Path(scratch), *map(int, sys.argv[1:])))
