"""Acting in one frame, and what came of it."""

from typing import Literal

from pie_host.protocol.base import PageRequest, Wire
from pie_host.protocol.elements import ElementFacts


class Dialog(Wire):
    kind: Literal["alert", "confirm", "prompt"]
    text: str
    accepted: bool


class Settled(Wire):
    """What came of an action by the time the work it started had finished."""

    # Read back from the page, such as what a field holds now.
    notes: list[str] = []
    dialogs: list[Dialog] = []
    leaving: bool = False
    # Work that was still going at the cap.
    pending: list[str] = []


class Move(Wire):
    """One thing done to one element."""

    kind: Literal["click", "type", "select", "fill", "key", "scroll"]
    # The focused element or the page, when None.
    target: ElementFacts | None = None
    text: str = ""


class Perform(PageRequest[Settled]):
    moves: list[Move]
    # The text of the one confirm() to accept.
    accept: str | None = None
    # What a prompt() gets. With None it is dismissed.
    reply: str | None = None
    # Origins to which this action's writes pass without being held, because a card covered them.
    covers: list[str] = []


class SettleLoad(PageRequest[Settled]):
    pass
