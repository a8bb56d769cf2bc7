"""What 500 skills add to a task's start and to the prompt."""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from pie_host import Pie
from tests.support.model import ScriptedModel

SKILLS = 500
PROCESSES = 3
TASKS = 9
SKILL = """---
name: report-{number}
description: Builds weekly report {number} from the orders dashboard. Use when the user asks for totals, refunds or
  late deliveries in region {number}, or wants them compared with an earlier week.
allowed-tools: navigate click read_page fill_form
metadata:
  parameters: '{{"type": "object", "properties": {{"week": {{"type": "integer"}}}}, "required": ["week"]}}'
  urls: shop{number}.example/orders/*
---
"""


def write_skills(home: Path, count: int) -> None:
    for number in range(count):
        folder = home / f"skills/report-{number}"
        (folder / "references").mkdir(parents=True)
        (folder / "SKILL.md").write_text(SKILL.format(number=number) + "Open the dashboard, and read it.\n" * 100)
        (folder / "references/columns.md").write_text("What each column means.\n" * 100)


async def measure() -> dict[str, float]:
    """Milliseconds from starting a task until the model has its request, in a new host."""
    times = []

    def answer(_body: object) -> str:
        times.append((time.perf_counter() - started) * 1000)
        return "Done"

    with closing(ScriptedModel()) as model:
        async with Pie.launch() as pie:
            for _ in range(TASKS + 1):
                model.script(answer)
                started = time.perf_counter()
                outcome = await pie.run("How many refunds were there in region 431?", **model.options)
                assert outcome.status == "done", outcome.answer
        size = len(json.dumps(model.requests[0]["messages"]).encode())
    return {"first": times[0], "later": statistics.median(times[1:]), "bytes": size}


def in_new_process(home: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.skills", "--measure"]
    figures: dict[str, float] = json.loads(subprocess.check_output(command, env={**os.environ, "PIE_HOME": str(home)}))
    return figures


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        homes = [Path(scratch, "none"), Path(scratch, "many")]
        write_skills(homes[1], SKILLS)
        # The first round is left out: it makes the database, and reads every skill for the first time.
        rounds = [[in_new_process(home) for home in homes] for _ in range(PROCESSES + 1)]
    print(f"| Measure | Built-in skills only | {SKILLS} more | Added |\n|---|---|---|---|")
    rows = [
        ("Task start, running host (ms)", "later", rounds[1:]),
        ("First task of a new host (ms)", "first", rounds[1:]),
        ("First task after the skills were added (ms, one run)", "first", rounds[:1]),
        ("Messages of the first request (bytes)", "bytes", rounds[1:]),
    ]
    for label, key, chosen in rows:
        none, many = (statistics.median(pair[side][key] for pair in chosen) for side in (0, 1))
        print(f"| {label} | {none:,.0f} | {many:,.0f} | {many - none:,.0f} |")


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure()))) if "--measure" in sys.argv else main()
