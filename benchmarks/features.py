"""Each feature through each interface, on a usual input and on one ten times its size.

python -m benchmarks.features [FEATURE...]
"""

import asyncio
import itertools
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from mcp import Client, StdioServerParameters

from pie_host import Pie
from tests.support.model import ScriptedModel, call
from tests.support.panel import side_panel
from tests.support.shell import PIE, ROOT, pie_command
from tests.support.web import Web

RUNS = 3
SCALES = (1, 10)
APPROVE_ALL = """async () => {
  const { call, listen } = await import("./host.js");
  listen("ItemChanged", ({ conversation, item }) => {
    if (item.card && item.open) call("AnswerCard", { conversation, item: item.id, decision: { choice: "approve" } });
  });
}"""
# From Enter to the end of the task: the first look at the page, two model turns, and the call.
SEND = """async () => {
  const { listen } = await import("./host.js");
  const ended = new Promise((resolve) => listen("TaskEnded", resolve));
  const started = performance.now();
  document.querySelector("#message").dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  await ended;
  return performance.now() - started;
}"""
dice = random.Random(0)
WORDS = ["".join(dice.choices("etaoinshrdlu", k=dice.randint(2, 9))) for _ in range(3000)]
turns = itertools.count()


def words(count):
    return " ".join(dice.choices(WORDS, k=count))


def orders(count):
    rows = "".join(
        f"<tr><td><input type=checkbox aria-label=Pick><td><a href=/order/{n}>Order {n}</a><td>{words(3)}"
        f"<td><span class=badge>{n % 97}.50</span>"
        "<td>0<button onclick='this.previousSibling.data = ++clicks'>Flag</button>"
        for n in range(count)
    )
    head = "<thead><tr><th><th>Order<th>Customer<th>Total<th>Flags</thead>"
    return f"<input aria-label=Note><table>{head}{rows}</table><script>clicks = 0</script>"


def article(count):
    sections = (f"<h2>{words(3)}</h2><p>{words(60)} <a href=#s{n}>{words(2)}</a> {words(20)}" for n in range(count))
    return f"<article>{''.join(sections)}<p>The warranty lasts two years.</article>"


def form(count):
    return "<form>" + "".join(f"<p><label>Answer {n} <input name=a{n}></label>" for n in range(count)) + "</form>"


def dropdown(count):
    return "<label>Town <select>" + "".join(f"<option>Town {n}" for n in range(count)) + "</select></label>"


@dataclass
class Case:
    tool: str
    page: Callable[[int], str]
    size: int
    unit: str
    # From the input's size and a number that differs in each run.
    arguments: Callable[[int, int], dict] = lambda _size, _turn: {}


CASES = {
    "snapshot": Case("snapshot", orders, 200, "rows"),
    "snapshot of the page": Case("snapshot", orders, 200, "rows", lambda *_: {"scope": "page"}),
    "read_page": Case("read_page", article, 50, "sections"),
    "read_page with search": Case("read_page", article, 50, "sections", lambda *_: {"search": "warranty"}),
    "navigate": Case("navigate", orders, 200, "rows", lambda _size, turn: {"url": f"?{turn}"}),
    "click": Case("click", orders, 200, "rows", lambda size, _: {"target": f'"Flag" in "Order {size - 1}"'}),
    "type_text": Case("type_text", orders, 200, "rows", lambda _, turn: {"target": "Note", "text": f"Note {turn}"}),
    "scroll": Case("scroll", orders, 200, "rows", lambda _, turn: {"direction": ["down", "up"][turn % 2]}),
    "select": Case("select", dropdown, 250, "options", lambda _, turn: {"target": "Town", "option": f"Town {turn}"}),
    "fill_form": Case(
        "fill_form", form, 10, "fields", lambda size, turn: {"fields": {f"Answer {n}": f"{turn}" for n in range(size)}}
    ),
    "extract": Case("extract", orders, 200, "rows", lambda *_: {"file": "orders.xlsx"}),
    "run_python": Case(
        "run_python", form, 10, "calls", lambda size, _: {"code": f"for n in range({size}):\n    list_tabs()"}
    ),
}


def timed(work, succeeded):
    async def milliseconds(tool, arguments):
        started = time.perf_counter()
        result = await work(tool, arguments)
        assert succeeded(result), result
        return (time.perf_counter() - started) * 1000

    return milliseconds


async def interfaces(stack, panel):
    """By name, the functions that time a call on the tab in view."""
    model = stack.enter_context(closing(ScriptedModel()))
    await panel.add_model(model)
    await panel.page.evaluate(APPROVE_ALL)
    pie = await stack.enter_async_context(Pie.attach())
    server = StdioServerParameters(command=PIE[0], args=[*PIE[1:], "mcp"], env=dict(os.environ), cwd=ROOT)
    client = await stack.enter_async_context(Client(server))

    async def in_panel(tool, arguments):
        model.script(call(tool, **arguments), "Done.")
        await panel.page.locator("#new").click()
        await panel.input.fill("Go")
        milliseconds = await panel.page.evaluate(SEND)
        result = model.requests[-1]["messages"][-1]["content"]
        assert not model.turns and "Error" not in result, result
        return milliseconds

    return {
        "Library": timed(pie.call, lambda result: result.ok),
        "MCP": timed(client.call_tool, lambda result: not result.is_error),
        "`pie call`": timed(lambda tool, given: pie_command("call", tool, json.dumps(given)), lambda run: not run.code),
        "A whole task in the panel": in_panel,
    }


async def main(home, names):
    async with AsyncExitStack() as stack:
        web = stack.enter_context(closing(Web()))
        panel = await stack.enter_async_context(side_panel(home))
        ways = await interfaces(stack, panel)
        print(f"| Median ms, usual / ten times | Usual size | {' | '.join(ways)} |\n{'|---' * (len(ways) + 2)}|")
        for name in names or CASES:
            case, cells = CASES[name], {way: [] for way in ways}
            for size in (case.size * scale for scale in SCALES):
                await panel.tab.goto(web.page(case.page(size)))
                for way, measure in ways.items():
                    times = [await measure(case.tool, case.arguments(size, next(turns) % 250)) for _ in range(RUNS + 1)]
                    cells[way].append(f"{statistics.median(times[1:]):,.0f}")
            print(f"| {name} | {case.size} {case.unit} | {' | '.join(map(' / '.join, cells.values()))} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ |= {"PIE_HOME": scratch, "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
        os.environ["PIE_LOCAL_SERVERS"] = ""
        asyncio.run(main(Path(scratch), sys.argv[1:]))
