"""What a call is about to do, as the extension reports it. The guard decides from these alone."""

from typing import Literal

from pie_host.protocol.base import Json, Wire
from pie_host.protocol.browser import Url
from pie_host.protocol.cards import CardDetail
from pie_host.protocol.elements import ElementFacts

# "none" touches nothing outside Pie, "read" only looks, "act" may change a page or the browser.
Effect = Literal["none", "read", "act"]


class Action(Wire):
    tool: str
    arguments: Json
    effect: Effect


class Place(Wire):
    """A document in a tab."""

    tab: int
    title: str
    origin: str
    document: str = ""
    shimmed: bool = True


class Step(Wire):
    verb: Literal["read", "navigate", "click", "type", "select", "key", "upload", "confirm", "cdp", "other"]
    place: Place | None = None
    element: ElementFacts | None = None
    # What is typed, chosen, pressed or accepted.
    text: str = ""
    url: Url | None = None
    # Why this step always needs a card, such as "It changes a skill."
    asks: str | None = None
    details: list[CardDetail] = []


class Facts(Wire):
    # The call in plain words, such as 'Click "Save"'. It titles the step and its card.
    summary: str
    steps: list[Step] = []
