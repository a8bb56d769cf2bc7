"""What the model is told about a page: all of it, or what changed."""

import asyncio
import difflib

from pie_host.browser.page import Frame, Page
from pie_host.protocol.browser import GetTab
from pie_host.protocol.errors import PieError
from pie_host.protocol.facts import Place
from pie_host.protocol.seeing import Scope, TakeSnapshot
from pie_host.tools.context import Context

FRAME_MARK = "\0"


async def current_place(context: Context) -> Place:
    page = await context.workspace.page()
    tab = await (await context.workspace.browser()).call(GetTab(tab=page.tab))
    # A tab with no web page in it has nothing to grant.
    return Place(tab=tab.id, title=tab.title, origin=tab.origin if tab.url.startswith(("http", "file")) else "")


async def look(context: Context, scope: Scope, *, markdown: bool = False) -> str:
    """The task's tab. Origins that are not granted appear as one-line stubs."""
    page = await context.workspace.page()
    lines = await _read_frame(context, page, page.top, TakeSnapshot(scope=scope, markdown=markdown))
    if not markdown:
        context.workspace.last_seen = (page.top.document, lines)
    return "\n".join(lines)


async def changes(context: Context) -> str:
    """What differs from the last look, or the whole page where that is no longer."""
    document, before = context.workspace.last_seen
    whole = await look(context, "auto")
    new_document, after = context.workspace.last_seen
    if new_document != document:
        return whole
    diff = list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]
    told = "\n".join(line for line in diff if not line.startswith("@@"))
    if not told:
        return "Nothing changed on the page."
    return f"Changes:\n{told}" if len(told) < len(whole) else whole


async def _read_frame(context: Context, page: Page, frame: Frame, request: TakeSnapshot) -> list[str]:
    sight = await frame.call(request)
    if frame.origin not in context.guard.granted:
        how = f'snapshot(frame="{frame.label}")' if frame.id else "snapshot"
        return [f"[{frame.label or 'This tab'} shows {frame.origin}, outside this task. {how} asks to read it]"]
    context.guard.seen.add(frame.origin)
    children = await page.child_frames(frame, [child.key for child in sight.frames])

    async def read_child(child: Frame) -> list[str]:
        try:
            return await _read_frame(context, page, child, request)
        except PieError:
            return []

    inner = dict(zip(children, await asyncio.gather(*map(read_child, children.values())), strict=True))
    lines = [] if frame.id else [f"{sight.title} | {sight.url}"]
    for line in sight.text.split("\n"):
        lines += inner.get(line[1:], []) if line.startswith(FRAME_MARK) else [line]
    if not sight.whole and not frame.id:
        lines.append('(Only the view is shown. Scroll, or use scope="page".)')
    return lines
