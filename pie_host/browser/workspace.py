"""One task's place in the browser: the tab it is on, and what it last saw there."""

import asyncio
from collections.abc import Awaitable, Callable

from pie_host.browser.link import Browser
from pie_host.browser.page import Page
from pie_host.protocol.browser import CreateTab
from pie_host.protocol.errors import PieError
from pie_host.protocol.holds import RequestHeld


async def _block(_event: RequestHeld) -> bool:
    return False


class Workspace:
    def __init__(self, connect: Callable[[], Awaitable[Browser]], tab: int | None) -> None:
        # Starts the browser on first use, where Pie launches its own.
        self.browser = connect
        self.tab = tab
        # While it is busy, no other workspace can take its tabs.
        self.busy = True
        # Decides whether a request that the page is holding goes out.
        self.rule_on_held: Callable[[RequestHeld], Awaitable[bool]] = _block
        # The top document and the lines of the last snapshot, against which changes are told.
        self.last_seen: tuple[str, list[str]] = ("", [])
        # Run when the task ends, however it ends.
        self.cleanups: list[Callable[[], Awaitable[None]]] = []
        self._pages: set[Page] = set()

    async def page(self) -> Page:
        """The task's tab. A task that has none gets a new one."""
        browser = await self.browser()
        if self.tab is None:
            self.tab = (await browser.call(CreateTab(active=True))).id
        return await self.claim(self.tab)

    async def claim(self, tab: int) -> Page:
        page = (await self.browser()).page(tab)
        if page.driver not in (None, self) and page.driver.busy:
            raise PieError("Another task is using that tab. Wait for it, or use another tab.", "tab_busy")
        page.driver = self
        self._pages.add(page)
        return page

    async def on_held(self, event: RequestHeld) -> bool:
        return await self.rule_on_held(event)

    async def close(self) -> None:
        self.busy = False
        endings = [page.let_go() for page in self._pages if page.driver is self]
        await asyncio.gather(*endings, *(cleanup() for cleanup in self.cleanups), return_exceptions=True)
        self._pages.clear()
        self.cleanups.clear()
