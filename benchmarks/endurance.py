"""What a long task leaves behind in the host, the service worker, the page and the panel.

python -m benchmarks.endurance [STEPS]
"""

import asyncio
import itertools
import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import httpx
import websockets

from benchmarks.peers.chromium import Tab
from tests.support.model import ScriptedModel, call
from tests.support.panel import side_panel
from tests.support.web import Web

# One document for the whole task, which replaces its list at every step, as web apps do.
APP = """<input aria-label=Note><button onclick=draw()>Next</button><ul id=list></ul><script>
let turn = 0;
async function draw() {
  await fetch("/data");
  list.replaceChildren(...Array.from({ length: 20 }, (_, n) => {
    const item = Object.assign(document.createElement("li"), { textContent: `Ticket ${turn}.${n}` });
    item.addEventListener("click", draw);
    return item;
  }));
  turn++;
}</script>"""
IDLE_SECONDS = 3
PARTS = {"Worker": "/background/", "Page": "http://", "Panel": "/panel/"}


def steps():
    for number in itertools.count():
        yield from (call("click", target="Next"), call("type_text", target="Note", text=f"Note {number}"))
        yield from (call("click", target="Next"), call("snapshot"))


async def heap(port, address):
    """Megabytes of JavaScript and DOM objects that survive a collection."""
    async with httpx.AsyncClient(trust_env=False) as client:
        targets = (await client.get(f"http://127.0.0.1:{port}/json")).json()
    [target] = [target for target in targets if address in target["url"]]
    async with websockets.connect(target["webSocketDebuggerUrl"], proxy=None) as socket:
        tab = Tab(socket, port, "")
        for _ in range(3):
            await tab.send("HeapProfiler.collectGarbage")
        usage = await tab.send("Runtime.getHeapUsage")
    return (usage["usedSize"] + usage["embedderHeapUsedSize"]) / 2**20


async def main(home, total=1000):
    loop, marks = asyncio.get_running_loop(), [total // 10, total // 2, total]
    with closing(Web()) as web, closing(ScriptedModel()) as model:
        async with side_panel(home, web.page(APP)) as panel:
            web.add("/data", "{}")
            await panel.add_model(model)
            host = await panel.desktop.host()
            port = int((home / "profile/DevToolsActivePort").read_text().split()[0])
            script, counter, asked = steps(), itertools.count(), []

            async def report(step):
                pace = (asked[-1] - asked[-marks[0]]) / (marks[0] - 1) * 1000
                sizes = [host.memory_info().rss / 2**20, *[await heap(port, part) for part in PARTS.values()]]
                print(f"| {step:,} | {pace:.0f} | {' | '.join(f'{size:.1f}' for size in sizes)} |", flush=True)

            def turn(request):
                model.requests[:] = [None] * len(model.requests)
                model.web.hits.clear()
                if not request.get("tools"):
                    return "The agent has been paging through tickets."
                asked.append(time.perf_counter())
                if (step := next(counter)) in marks:
                    asyncio.run_coroutine_threadsafe(report(step), loop).result()
                return next(script) if step < total else "Done."

            print(f"| Step | ms a step | Host MB | {' MB | '.join(PARTS)} MB |\n{'|---' * 6}|")
            model.script(*[turn] * (2 * total))
            ended = asyncio.Event()
            await panel.page.expose_function("ended", ended.set)
            await panel.page.evaluate("""async () => {
              const { call, listen } = await import("./host.js");
              listen("TaskEnded", () => ended());
              listen("ItemChanged", ({ conversation, item: { id, options, open } }) =>
                options && open && call("AnswerQuestion", { conversation, item: id, answer: "Continue" }));
            }""")
            await panel.send("Page through the tickets")
            await ended.wait()
            assert len(asked) > total, await panel.page.locator(".blocks").inner_text()
            await asyncio.sleep(IDLE_SECONDS)
            print(f"| Idle afterwards | | {host.memory_info().rss / 2**20:.1f} | | | |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ |= {"PIE_HOME": scratch, "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
        os.environ["PIE_LOCAL_SERVERS"] = ""
        asyncio.run(main(Path(scratch), *map(int, sys.argv[1:])))
