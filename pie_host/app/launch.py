"""A host inside the calling program, with a browser of its own that starts on first use."""

import asyncio
import subprocess
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from pie_host.app.extension import serve_extension
from pie_host.app.host import Host
from pie_host.browser.launcher import launch_browser
from pie_host.protocol.errors import PieError
from pie_host.protocol.link import HostHello
from pie_host.protocol.paths import pie_home
from pie_host.protocol.version import PROTOCOL, VERSION
from pie_host.transport.peer import Peer, joined_peers
from pie_host.transport.relay import RELAY_VARIABLE
from pie_host.transport.relay_listener import RelayListener

START_SECONDS = 60


@asynccontextmanager
async def own_host(
    *, headless: bool, profile: Path | None, browser_args: Sequence[str], skill_paths: Sequence[Path]
) -> AsyncIterator[Peer]:
    async with AsyncExitStack() as browser_stack:

        async def start_browser() -> None:
            folder = profile or Path(
                browser_stack.enter_context(tempfile.TemporaryDirectory(prefix="pie-", ignore_cleanup_errors=True))
            )
            listener = RelayListener()
            browser_stack.callback(listener.close)
            env = {RELAY_VARIABLE: listener.address}
            process = launch_browser(host.home, folder, headless=headless, extra_args=browser_args, env=env)
            browser_stack.push_async_callback(asyncio.to_thread, _quit, process)
            try:
                port = await asyncio.wait_for(listener.accept(), START_SECONDS)
            except TimeoutError:
                raise PieError(f"The browser did not connect to Pie. See {folder / 'browser.log'}.") from None
            Peer(port.send, "the browser").emit(HostHello(protocol=PROTOCOL, version=VERSION))
            serving = asyncio.create_task(serve_extension(host, port))
            browser_stack.callback(serving.cancel)

        host = Host(pie_home(), start_browser=start_browser, skill_paths=skill_paths)
        client_end, host_end = joined_peers()
        host.admit(host_end, "owner")
        try:
            yield client_end
        finally:
            client_end.close()
            host_end.close()
            await host.close()


def _quit(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
