"""Requests that a page holds until the host has ruled on them."""

from typing import Literal

from pie_host.protocol.base import BrowserEvent, PageRequest, Wire
from pie_host.protocol.browser import Url


class HeldRequest(Wire):
    id: int
    kind: Literal["fetch", "xhr", "beacon", "form", "navigation"]
    method: str
    url: Url
    body: str
    # The page makes a request with this endpoint and body shape by itself.
    unprompted: bool


class RequestHeld(BrowserEvent):
    tab: int
    frame: int
    document: str
    request: HeldRequest


class Release(PageRequest[None]):
    id: int
    allow: bool


class LetGo(PageRequest[None]):
    """The task is over: stop holding this frame's requests."""
