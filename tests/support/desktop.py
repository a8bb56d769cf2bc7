"""A browser as users run it: it starts the host itself, and its real side panel is open."""

import asyncio
import time
from contextlib import asynccontextmanager

import psutil
from playwright.async_api import async_playwright

from pie_host.browser.launcher import launch_browser, quit_browser
from pie_host.browser.registration import EXTENSION_ID
from tests.support.web import OFFLINE_ARGS


async def eventually(probe, seconds=30):
    """The first truthy result of `probe`, which may be async."""
    deadline = time.monotonic() + seconds
    while True:
        result = probe()
        if result := await result if asyncio.iscoroutine(result) else result:
            return result
        assert time.monotonic() < deadline, "The condition never held."
        await asyncio.sleep(0.03)


class Desktop:
    def __init__(self, home, process, playwright, endpoint, browser):
        self.home = home
        self.process = process
        self.browser = browser
        self._playwright = playwright
        self._endpoint = endpoint

    async def open(self, url):
        """The first tab, as a Playwright page."""
        page = self.browser.contexts[0].pages[0]
        await page.goto(url)
        return page

    async def command(self, method, **params):
        """A DevTools command to the browser itself."""
        session = await self.browser.new_browser_cdp_session()
        try:
            return await session.send(method, params)
        finally:
            await session.detach()

    async def targets(self, kind):
        return (await self.command("Target.getTargets", filter=[{"type": kind}]))["targetInfos"]

    async def is_panel_open(self):
        return any("/panel/" in target["url"] for target in await self.targets("page"))

    async def is_panel_closed(self):
        return not await self.is_panel_open()

    async def click_toolbar_button(self):
        tab = (await self.targets("tab"))[0]["targetId"]
        await self.command("Extensions.triggerAction", id=EXTENSION_ID, targetId=tab)

    async def find_panel(self):
        """The panel, once it is open, as a Playwright page. Only a connection made after that sees it."""
        await eventually(self.is_panel_open)
        fresh = await self._playwright.chromium.connect_over_cdp(self._endpoint)
        return next(page for page in fresh.contexts[0].pages if "/panel/" in page.url)

    async def open_panel(self):
        await self.click_toolbar_button()
        return await self.find_panel()

    async def host(self):
        """The host process, once it is up."""

        def find():
            children = {child.pid: child for child in psutil.Process(self.process.pid).children(recursive=True)}
            pids = (int(advert.stem) for advert in self.home.glob("run/*.json"))
            return next((children[pid] for pid in pids if pid in children), None)

        return await eventually(find)


@asynccontextmanager
async def desktop(home, *, profile_name="profile", headless=True, args=(), env=None, wait_for_host=True):
    profile = home / profile_name
    port_file = profile / "DevToolsActivePort"
    port_file.unlink(missing_ok=True)
    flags = [*OFFLINE_ARGS, "--remote-debugging-port=0", "--test-type", "--enable-unsafe-extension-debugging", *args]
    process = launch_browser(home, profile, headless=headless, extra_args=flags, env=env or {})
    try:
        port = (await eventually(lambda: port_file.exists() and port_file.read_text().split()))[0]
        endpoint = f"http://127.0.0.1:{port}"
        async with async_playwright() as playwright:
            running = Desktop(home, process, playwright, endpoint, await playwright.chromium.connect_over_cdp(endpoint))
            if wait_for_host:
                await running.host()
            yield running
    finally:
        await asyncio.to_thread(quit_browser, process)
