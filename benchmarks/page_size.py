"""How the cost of reading grows with the page, on shapes of page that could make it grow faster."""

import asyncio
import os
import tempfile
from contextlib import closing, suppress

import psutil

from pie_host import Pie
from tests.support.web import OFFLINE_ARGS, Web

SIZES = (1000, 10_000)
# What opens the list, and one item of it.
SHAPES = {
    "Rows with buttons": ("<table>", "<tr><td><a href=/{0}>Row {0}</a><td>{0}<td><button>Edit</button>"),
    "Rows with fields": ("<form><table><tr><th>Name<th>Price", "<tr><td>Row {0}<td><input value=1000{0}>"),
    "Labelled boxes": ("<form>", "<p><label for=c{0}>Item {0}</label><input type=checkbox id=c{0}>"),
    "Cards": ("<main>", "<div><h3>Card {0}</h3><p>Text</p><div><button>Add</button></div></div>"),
    "A numbered list": ("<ol>", "<li>Item <b>{0}</b>"),
    "Hidden text": ("<div>", "<p style=color:white>Hidden <b>{0}</b></p>"),
}
READS = [("snapshot", {"scope": "view"}), ("snapshot", {"scope": "page"}), ("read_page", {})]


def used() -> tuple[float, float]:
    """Milliseconds of CPU and megabytes, over the host and the browser."""
    cpu = memory = 0.0
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            cpu += sum(process.cpu_times()[:2]) * 1000
            memory += process.memory_info().rss / 1e6
    return cpu, memory


async def measure(pie: Pie, url: str) -> list[float]:
    await pie.reset()
    await pie.open(url)
    marks = [used()]
    for tool, arguments in READS:
        assert (await pie.call(tool, **arguments)).ok
        marks.append(used())
    return [*(marks[at + 1][0] - marks[at][0] for at in range(len(READS))), max(0, marks[-1][1] - marks[0][1])]


async def main() -> None:
    print(
        f"| {SIZES[0]:,} / {SIZES[1]:,} items | View, CPU ms | Page | `read_page` | MB added |\n|---|---|---|---|---|"
    )
    with closing(Web()) as web:
        async with Pie.launch(browser_args=OFFLINE_ARGS) as pie:
            for name, (start, item) in SHAPES.items():
                small, large = [
                    await measure(pie, web.page(start + "".join(map(item.format, range(n))))) for n in SIZES
                ]
                print(f"| {name} | {' | '.join(f'{a:.0f} / {b:.0f}' for a, b in zip(small, large, strict=True))} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PIE_HOME"] = scratch
        asyncio.run(main())
