"""Reading one frame."""

from typing import Literal

from pie_host.protocol.base import PageRequest, Wire

Scope = Literal["auto", "view", "page"]


class ChildFrame(Wire):
    key: str
    name: str


class Sight(Wire):
    title: str
    url: str
    # A line that is "\0" and a key stands for that child frame.
    text: str
    frames: list[ChildFrame]
    # False when only part of the page was read.
    whole: bool


class TakeSnapshot(PageRequest[Sight]):
    scope: Scope
    # For reading: Markdown with links, and no controls.
    markdown: bool = False


class TagFrames(PageRequest[None]):
    """Post each child frame its key."""


class FrameKey(PageRequest[str | None]):
    """The key that this frame's parent posted to it."""

    wait: bool
