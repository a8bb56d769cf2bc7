"""From what the model wrote to one element, in whichever frame it is."""

import asyncio
import re
from dataclasses import dataclass

from pie_host.browser.page import Frame, Page
from pie_host.protocol.elements import ElementFacts, FindElements, Matches, Purpose
from pie_host.protocol.errors import PieError
from pie_host.protocol.facts import Place
from pie_host.tools.context import Context

REF = re.compile(r"\[?((f\d+)?e\d+)\]?")


@dataclass(frozen=True)
class Target:
    frame: Frame
    place: Place
    element: ElementFacts


async def find(context: Context, target: str, purpose: Purpose, near: Target | None = None) -> Target:
    """An empty `target` is the focused element."""
    page = await context.workspace.page()
    if ref := REF.fullmatch(target.strip()):
        frame = page.frame_labelled(ref[2] or "")
        found = [(frame, await frame.call(FindElements(target=ref[1], purpose=purpose)))]
    else:
        found = await _search(page, page.top, FindElements(target=target, purpose=purpose), near)
    found = [(frame, matches) for frame, matches in found if matches.total]
    if not found:
        raise PieError(f'Nothing on the page matches "{target}". Take a snapshot to see what is there.', "no_match")
    granted = context.guard.granted
    best = min((matches.rank, frame.origin not in granted) for frame, matches in found)
    found = [(frame, matches) for frame, matches in found if (matches.rank, frame.origin not in granted) == best]
    if (total := sum(matches.total for _, matches in found)) > 1:
        # Listing the candidates would read a frame that was never granted.
        candidates = [
            f'[{element.ref} {element.role} "{element.name}"] {element.context}'
            if frame.origin in granted
            else f"[{element.ref}] in {frame.origin}"
            for frame, matches in found
            for element in matches.elements
        ]
        context.guard.seen |= {frame.origin for frame, _ in found} & granted
        raise PieError("\n".join([f'"{target}" matches {total} elements. Use a ref:', *candidates]), "ambiguous")
    [(frame, matches)] = found
    place = Place(
        tab=page.tab, title=matches.title, origin=frame.origin, document=frame.document, shimmed=matches.shimmed
    )
    return Target(frame, place, matches.elements[0])


async def _search(page: Page, frame: Frame, request: FindElements, near: Target | None) -> list[tuple[Frame, Matches]]:
    anchor = near.element.ref if near and near.frame is frame else None
    matches = await frame.call(request.model_copy(update={"near": anchor}))
    children = await page.child_frames(frame, matches.frames)
    inner = await asyncio.gather(
        *(_search(page, child, request, near) for child in children.values()), return_exceptions=True
    )
    return [(frame, matches), *(pair for pairs in inner if isinstance(pairs, list) for pair in pairs)]
