"""Kills Pie and its browser at random moments of a run over rows on Django admin, and runs the file again.

python -m tests.soak.rows [KILLS [ROWS]]
"""

import asyncio
import os
import random
import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from pie_host import Pie
from tests.programs.customers import ADD_PAGE, as_stored, customers, record_skill, write_rows
from tests.support.django_site import DjangoSite, django_site
from tests.support.model import ScriptedModel
from tests.support.web import OFFLINE_ARGS

ROOT = Path(__file__).parents[2]


@dataclass
class Report:
    kills: int = 0
    # Rows that Pie reported as "outcome unknown", and how many of those had gone through.
    unknown: int = 0
    went_through: int = 0
    duplicated: int = 0
    lost: int = 0


def launch(**options):
    return Pie.launch(browser_args=OFFLINE_ARGS, on_card=lambda _card: "approve", **options)


async def run_file(origin, folder):
    """The process that gets killed. It answers for an unknown row as a user would: by looking at the site."""
    site = DjangoSite(origin, Path(folder, "django.db"))

    def look(question):
        if not (asked := re.search(r"\((.*)\): outcome unknown", question.text)):
            return None
        there = asked[1] in [row[0] for row in site.customers()]
        print("unknown", there, flush=True)
        return "It went through" if there else "Run it again"

    async with launch(on_question=look) as pie:
        await pie.open(site.url(ADD_PAGE))
        run = await pie.run("/add-customer", rows=Path(folder, "rows.csv"))
        print("ended", run.status, run.answer, flush=True)


async def soak(folder, rows, kills, seed=None):
    chance, report, wanted = random.Random(seed), Report(), customers(rows)
    write_rows(folder / "rows.csv", wanted)
    with django_site(folder) as site, closing(ScriptedModel()) as model, tempfile.TemporaryDirectory() as scratch:
        async with launch() as pie:
            await record_skill(pie, site, model)
        for attempt in range(kills + 1):
            command = (sys.executable, "-m", "tests.soak.rows", "child", site.origin, str(folder))
            # A killed process leaves its throwaway profile behind.
            environment = os.environ | {"TMPDIR": scratch}
            child = await asyncio.create_subprocess_exec(
                *command, cwd=ROOT, env=environment, stdout=asyncio.subprocess.PIPE
            )
            if attempt < kills:
                most = max(1, rows // kills // 2)
                report.kills += await _kill_midway(child, site, chance.randint(1, most), chance.random())
            output = (await child.communicate())[0].decode()
            report.unknown += output.count("unknown True") + output.count("unknown False")
            report.went_through += output.count("unknown True")
        assert "ended done" in output, output
        stored = Counter(site.customers())
    report.duplicated = sum(count - 1 for count in stored.values())
    report.lost = len(set(as_stored(wanted)) - set(stored))
    return report


async def _kill_midway(child, site, rows, fraction):
    """Lets some more rows in, and then `fraction` of the time that the last one took."""
    first, arrivals = len(site.customers()), []
    while len(arrivals) <= rows and child.returncode is None:
        if len(site.customers()) > first + len(arrivals):
            arrivals.append(time.monotonic())
        await asyncio.sleep(0.005)
    if child.returncode is not None:
        return False
    family = psutil.Process(child.pid).children(recursive=True)
    await asyncio.sleep(fraction * (arrivals[-1] - arrivals[-2]))
    with suppress(ProcessLookupError):
        child.kill()
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    return await child.wait() != 0


async def main(kills=50, rows=500):
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"PIE_HOME": str(Path(folder, "home")), "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
        report = await soak(Path(folder), rows, kills)
    print("| Rows | Kills | Outcome unknown | Of those, had gone through | Duplicated | Lost |\n" + "|---" * 6 + "|")
    print(
        f"| {rows} | {report.kills} | {report.unknown} | {report.went_through} | {report.duplicated} | {report.lost} |"
    )
    sys.exit(bool(report.duplicated or report.lost or report.kills < kills))


if __name__ == "__main__":
    asyncio.run(run_file(*sys.argv[2:]) if sys.argv[1:2] == ["child"] else main(*map(int, sys.argv[1:])))
