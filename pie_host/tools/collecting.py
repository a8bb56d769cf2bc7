"""Gathering a list's rows across scrolling and pages."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from pie_host.browser.page import Frame
from pie_host.programs.stitching import overlap_start, stitch
from pie_host.protocol.errors import PieError
from pie_host.protocol.extraction import FindLists, Listing, ListRow, ListWindow, ReadList
from pie_host.tools.context import Context

MAX_ROWS = 100_000
MAX_PAGES = 2000
# Scrolls in a row that bring nothing new, as down a long footer.
MAX_IDLE_SCROLLS = 20
IN_BACKGROUND = "The tab is not shown. A list that loads as it scrolls may need activate_tab to give all its rows."

Record = dict[str, str]


@dataclass
class Collected:
    records: list[Record] = field(default_factory=list)
    pages: int = 0
    # Why it ended early, if it did.
    note: str = ""
    failed: bool = False


async def find_lists(context: Context) -> list[tuple[Frame, Listing]]:
    """The lists in the frames that are granted, likeliest first."""
    page = await context.workspace.page()
    found, frames = [], [page.top]
    for frame in frames:
        with suppress(PieError):
            listings = await frame.call(FindLists())
            if frame.origin in context.guard.granted:
                context.guard.seen.add(frame.origin)
                found += [(frame, listing) for listing in listings.lists]
                frames += (await page.child_frames(frame, listings.frames)).values()
    return sorted(found, key=lambda pair: -pair[1].score)


async def collect(
    context: Context,
    frame: Frame,
    key: str,
    limit: int,
    all_pages: bool,
    next_target: str,
    check_first: Callable[[list[Record]], None],
) -> Collected:
    """A failure after the first page keeps the rows so far, and says that they are not all."""
    got = Collected()
    previous, window = await _read_page(context, frame, key, limit)
    control = window.next
    got.note = IN_BACKGROUND if window.hidden and not control else ""
    check_first(previous)
    got.records, got.pages = list(previous), 1
    visited = {hash(str(previous))}
    try:
        while all_pages and (next_target or control) and len(got.records) < limit:
            if got.pages >= MAX_PAGES:
                raise PieError(f"There are more than {MAX_PAGES:,} pages.")
            if not await _turn_page(context, next_target or control or "", may_vanish=got.pages > 1 and not control):
                break
            rows, window = await _read_page(context, frame, key, limit)
            control = window.next
            if hash(str(rows)) in visited:
                got.note = "The next page brought nothing new." if control else ""
                break
            visited.add(hash(str(rows)))
            # "Load more" keeps the earlier rows on the page.
            got.records += rows[len(previous) :] if rows[: len(previous)] == previous else rows
            previous, got.pages = rows, got.pages + 1
    except PieError as error:
        got.note, got.failed = f"INCOMPLETE: {error}", True
    if len(got.records) >= limit:
        got.records, got.note = got.records[:limit], f"Stopped at the limit of {limit:,} rows."
    elif control and not all_pages:
        got.note = "There are more pages: pass file or all_pages."
    return got


async def _read_page(context: Context, frame: Frame, key: str, limit: int) -> tuple[list[Record], ListWindow]:
    rows: list[ListRow] = []
    after, idle = None, 0
    while True:
        window = await frame.call(ReadList(key=key, after=after))
        if frame.origin not in context.guard.granted:
            raise PieError(f"The page moved to {frame.origin}, which is outside this task.")
        if window is None:
            raise PieError("The list is no longer on the page.")
        context.guard.seen.add(frame.origin)
        before = len(rows)
        stitch(rows, window.rows)
        idle = 0 if len(rows) > before else idle + 1
        if len(rows) >= limit or (idle and not window.moved) or idle > MAX_IDLE_SCROLLS:
            return [row.cells for row in rows if any(row.cells.values())], window
        after = overlap_start(rows)


async def _turn_page(context: Context, target: str, may_vanish: bool) -> bool:
    """False when a control that the caller named is gone or disabled, as it is on the last page."""
    observed, context.observe = context.observe, False
    try:
        result = await context.call("click", {"target": target})
    finally:
        context.observe = observed
    if not result.ok and not (may_vanish and ("matches" in result.text or "disabled" in result.text)):
        raise PieError(f"Could not turn the page. {result.text}")
    return result.ok
