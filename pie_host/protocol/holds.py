"""Requests that a page holds until the host has ruled on them, and what the browser saw go out."""

from typing import Literal

from pie_host.protocol.base import BrowserEvent, BrowserRequest, PageRequest, Wire
from pie_host.protocol.browser import Url


class HeldRequest(Wire):
    id: int
    # A "sync" request cannot wait. It has failed already, and approving it lets the next one through.
    kind: Literal["fetch", "xhr", "sync", "beacon", "form", "navigation"]
    method: str
    url: Url
    body: str
    # Digests of the body's outline: with every word that may name an operation, and with the likely ones only.
    shape: str
    loose_shape: str
    # The page makes a request with this endpoint and shape by itself.
    unprompted: bool
    # False when it was traced to one of the page's own timers.
    caused: bool


class RequestHeld(BrowserEvent):
    tab: int
    frame: int
    document: str
    request: HeldRequest


class FrameHolding(BrowserEvent):
    """A frame with no content script yet is holding a request."""

    tab: int
    frame: int


class ReportHeld(PageRequest[None]):
    pass


class Release(PageRequest[None]):
    id: int
    allow: bool


class LetGo(PageRequest[None]):
    """The task is over: from now on, hold only what its actions set in motion."""


class OwnRequests(PageRequest[list[str]]):
    """The method and path of each request that this frame has made unprompted."""


class WatchTab(BrowserRequest[None]):
    """Hold the writes of all the tab's frames, note what goes out, and keep the tab within `origins`."""

    tab: int
    origins: list[str]
    # Pie is about to load an address itself, whose redirects must stay within `origins` too.
    loading: bool
    # Pie is about to send trusted input, which is not the user taking over.
    own_input: bool


class UnwatchTab(BrowserRequest[None]):
    tab: int


class SentWrite(Wire):
    frame: int
    method: str
    url: Url
    # The site's service worker sent it, perhaps for another tab.
    indirect: bool
    # The shim let it through because a card covered it.
    covered: bool
    status: int | None
    error: str | None


class Traffic(Wire):
    writes: list[SentWrite]
    # Where the tab was stopped from going, and the address that it showed before.
    stopped: Url | None
    left: Url | None


class TakeTraffic(BrowserRequest[Traffic]):
    """What a watched tab has sent since this was last asked. It also ends `loading` and `own_input`."""

    tab: int


class Receipt(Wire):
    """A write that left the browser."""

    method: str
    # The address without its query.
    endpoint: str
    # None when no reply had come.
    status: int | None
    # A card, or something that the user allowed on one, covered it.
    asked: bool
    error: str | None = None

    @property
    def ok(self) -> bool:
        return self.status is not None and self.status < 400

    def __str__(self) -> str:
        outcome = self.status or self.error or "no reply yet"
        return f"{'Sent' if self.asked else 'Sent without approval'}: {self.method} {self.endpoint} ({outcome})"
