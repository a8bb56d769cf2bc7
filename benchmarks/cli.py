"""What the command line and MCP add to a tool's own time."""

import asyncio
import json
import os
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from mcp import Client, StdioServerParameters

from pie_host import Pie
from pie_host.protocol.mcp import AddMcpServers, CheckMcpServer
from tests.support.desktop import desktop
from tests.support.shell import PIE, ROOT, pie_command
from tests.support.web import Web

COMMAND_RUNS = 15
CALL_RUNS = 200


async def median_ms(work, succeeded, runs):
    times = []
    for _ in range(runs + 1):
        started = time.perf_counter()
        result = await work()
        times.append((time.perf_counter() - started) * 1000)
        assert succeeded(result), result
    return statistics.median(times[1:])


async def command_ms(*args):
    return await median_ms(lambda: pie_command(*args), lambda done: done.code == 0, COMMAND_RUNS)


async def serving(home):
    """The time that the gate measures for a snapshot, and the same through each way in."""
    with closing(Web()) as web:
        async with desktop(home) as browser, Pie.attach() as pie:
            await browser.open(web.page("<h1>Orders</h1><button>Refresh</button>"))
            steps = []
            pie._host.on_event = lambda _method, event: steps.append(event["item"]["milliseconds"])
            await median_ms(lambda: pie.call("snapshot"), lambda result: result.ok, CALL_RUNS)
            shell = await command_ms("call", "snapshot")
            server = StdioServerParameters(command=PIE[0], args=[*PIE[1:], "mcp"], env=dict(os.environ), cwd=ROOT)
            async with Client(server) as client:
                served = await median_ms(lambda: client.call_tool("snapshot"), lambda r: not r.is_error, CALL_RUNS)
    return statistics.median(filter(None, steps)), shell, served


async def using():
    """A server's tool, called directly and through Pie's gate."""
    launch = {"command": sys.executable, "args": [str(ROOT / "tests/support/mcp_server.py"), "stdio"]}
    async with Client(StdioServerParameters(**launch)) as client:
        direct = await median_ms(lambda: client.call_tool("pid"), lambda result: not result.is_error, CALL_RUNS)
    async with Pie.launch(on_card=lambda _card: "approve_always") as pie:
        await pie._host.call(AddMcpServers(config=json.dumps({"notes": launch})))
        await pie._host.call(CheckMcpServer(name="notes"))
        return direct, await median_ms(lambda: pie.call("notes__pid"), lambda result: result.ok, CALL_RUNS)


async def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ |= {"PIE_HOME": home, "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
        os.environ["PIE_LOCAL_SERVERS"] = ""
        helping = await command_ms("--help")
        tool, shell, served = await serving(Path(home))
        direct, gated = await using()
    print("| Path | Median ms | The tool alone | Added | Target |\n|---|---|---|---|---|")
    for name, total, alone, target in [
        ("`pie --help`", helping, 0, 150),
        ("`pie call snapshot`", shell, tool, 150),
        ("snapshot through `pie mcp`", served, tool, 5),
        ("An MCP server's tool through Pie", gated, direct, 5),
    ]:
        print(f"| {name} | {total:.1f} | {alone:.1f} | {total - alone:.1f} | under {target} |")


if __name__ == "__main__":
    asyncio.run(main())
