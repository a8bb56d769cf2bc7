"""Plays MiniWoB++ with scripted solvers, which measures the tools, or with a model."""

import asyncio
import os
import sys
import tempfile
from collections import defaultdict
from contextlib import closing, suppress
from typing import Annotated

import typer

from benchmarks.miniwob import clicking, filling  # noqa: F401 - They register their solvers.
from benchmarks.miniwob.player import SOLVERS, Player
from benchmarks.miniwob.site import Site
from pie_host import Pie
from tests.support.web import OFFLINE_ARGS

INSTRUCTION = "Do what the first line of this page asks."
MODEL_SECONDS = 600


async def play(pie: Pie, site: Site, task: str, model: dict[str, str | None] | None) -> tuple[str | None, list[str]]:
    """Why the episode was lost, or None, and the calls that a solver made."""
    player, fault = Player(pie, lambda: site.reward() is not None), ""
    if model:
        fault = (
            await pie.run(INSTRUCTION, provider=model["provider"], model=model["model"], base_url=model["base_url"])
        ).answer
    else:
        try:
            await player.look()
            await SOLVERS[task](player)
        except (LookupError, ValueError, RuntimeError) as error:
            fault = f"the solver could not read the page ({error!r})"
    with suppress(TimeoutError):
        async with asyncio.timeout(1.5):
            while site.reward() is None:
                await asyncio.sleep(0.01)
    reward, reason = site.reward() or (0, fault or "unfinished")
    return None if reward == 1 else reason or f"reward {reward:.2f}", player.calls


async def run(
    tasks: list[str], seeds: range, seconds: int | None, model: dict[str, str | None] | None, trace: bool
) -> None:
    losses: defaultdict[str, list[str]] = defaultdict(list)
    # A model's requests come from the host, so the browser can stay on loopback.
    with closing(Site()) as site:
        tasks = tasks or site.tasks
        playable = [task for task in tasks if model or task in SOLVERS]
        print("| Seed | Tasks won |\n|---|---|")
        async with Pie.launch(browser_args=OFFLINE_ARGS, on_card=lambda _card: "approve") as pie:
            for seed in seeds:
                won = 0
                for task in playable:
                    await pie.open(site.episode(task, seed, seconds))
                    loss, calls = await play(pie, site, task, model)
                    won += loss is None
                    if loss:
                        losses[task].append(f"seed {seed}: {loss}")
                        if trace:
                            print(f"## {task}, seed {seed}: {loss}", *calls, sep="\n", file=sys.stderr, flush=True)
                print(f"| {seed} | {won} of {len(tasks)} |", flush=True)
    print("\n| Lost | Why |\n|---|---|")
    for task, reasons in losses.items():
        print(f"| {task} | {'; '.join(reasons)} |")
    print(f"\nNo solver: {', '.join(task for task in tasks if task not in playable) or 'none'}")


def main(
    tasks: Annotated[list[str] | None, typer.Argument(help="All 130 by default.")] = None,
    first_seed: int = 0,
    seeds: int = 10,
    seconds: Annotated[int | None, typer.Option(help="Replaces each task's own time limit.")] = None,
    provider: str | None = None,
    model: str | None = None,
    base_url: str | None = None,
    trace: Annotated[bool, typer.Option(help="Print the calls of each lost episode.")] = False,
) -> None:
    """A win is MiniWoB's full raw reward. Every card is approved. A model's key comes from the environment."""
    choice = {"provider": provider, "model": model, "base_url": base_url} if provider or model else None
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"PIE_HOME": home, "PIE_LOCAL_SERVERS": ""}
        limit = seconds or (MODEL_SECONDS if choice else None)
        asyncio.run(run(tasks or [], range(first_seed, first_seed + seeds), limit, choice, trace))


if __name__ == "__main__":
    typer.run(main)
