"""Tool calls with no model, from `Pie.call`, `pie call` and MCP clients."""

import asyncio
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pie_host.agent.gate import Gate, TaskOver
from pie_host.app.client import Client
from pie_host.app.feature import Feature, handles
from pie_host.app.features.tasks import Tasks
from pie_host.app.transcript import Transcript
from pie_host.browser.workspace import Workspace
from pie_host.guard.state import GuardState
from pie_host.protocol.browser import CloseTabs, GetTab
from pie_host.protocol.errors import PieError
from pie_host.protocol.messages import ToolResult, ToolSpec
from pie_host.protocol.tasks import CallTool, EndSession, ListTools, OpenUrl, SessionTab
from pie_host.tools.context import Context
from pie_host.tools.waiting import load_url

if TYPE_CHECKING:
    from pie_host.app.host import Host


@dataclass
class Session:
    gate: Gate
    transcript: Transcript
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class Calls(Feature):
    def __init__(self, host: "Host") -> None:
        super().__init__(host)
        self._sessions: dict[str, Session] = {}

    @handles
    async def open_url(self, client: Client, request: OpenUrl) -> int:
        context = (await self._session(client, request.session)).gate.context
        browser = await self.host.browser()
        url = await browser.parse_url(request.url)
        if url.scheme not in ("http", "https") and client.role == "guest":
            raise PieError("Only http and https addresses can be opened.", "denied")
        page = await context.workspace.page()
        await page.let_go()
        await load_url(browser, page, url.href)
        context.guard.granted |= {url.origin, (await browser.call(GetTab(tab=page.tab))).origin}
        return page.tab

    @handles
    async def call_tool(self, client: Client, request: CallTool) -> ToolResult:
        session = await self._session(client, request.session)
        context = session.gate.context
        async with session.turn:
            session.transcript.starter = client
            context.attachments += request.attachments
            context.workspace.busy = True
            try:
                return await session.gate.call(request.name, request.arguments)
            except TaskOver as over:
                # There is no task to end: the caller decides what comes next.
                context.guard.rejections = 0
                return ToolResult(ok=False, text=f"Error: The user rejected this, so nothing was done. {over}")
            finally:
                context.workspace.busy = False

    @handles
    async def session_tab(self, client: Client, request: SessionTab) -> int | None:
        session = self._sessions.get(request.session)
        return session.gate.context.workspace.tab if session else None

    @handles
    async def end_session(self, client: Client, request: EndSession) -> None:
        if session := self._sessions.pop(request.session, None):
            del self.host.feature(Tasks).transcripts[request.session]
            workspace = session.gate.context.workspace
            await workspace.close()
            if self.host.launches_browser and workspace.tab is not None:
                await (await self.host.browser()).call(CloseTabs(tabs=[workspace.tab]))

    @handles
    async def list_tools(self, client: Client, request: ListTools) -> list[ToolSpec]:
        return [tool.spec for tool in await self.host.tools()]

    async def _session(self, client: Client, name: str) -> Session:
        if name not in self._sessions:
            tasks = self.host.feature(Tasks)
            transcript = Transcript(self.host, self.host.conversations.begin(name, "Direct calls"), client)
            transcript.running = False
            context = Context(Workspace(self.host.browser, None), GuardState(), transcript)
            context.workspace.busy = False
            if not self.host.launches_browser:
                tab = await (await self.host.browser()).call(GetTab())
                context.workspace.tab = tab.id
                context.guard.granted.add(tab.origin)
            tasks.transcripts[name] = transcript
            self._sessions[name] = Session(await tasks.open_gate(context), transcript)
        return self._sessions[name]
