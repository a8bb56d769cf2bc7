"""Recording what a model or the user does, to make a script of it."""

from typing import Literal

from pydantic import Field

from pie_host.protocol.base import BrowserEvent, BrowserRequest, HostRequest, Json, PageRequest, Wire, new_id
from pie_host.protocol.elements import Secrecy
from pie_host.protocol.programs import PageState

MAX_STEPS = 500


class Landmark(Wire):
    """An element, in the words by which a script finds it again."""

    role: str = ""
    name: str
    # The first words of its row, or its section's heading.
    within: str = ""
    # The question that it answers, or the file that it asks for.
    caption: str = ""
    # Where a link leads.
    link: str = ""
    sensitive: Secrecy | None = None
    submits: bool = False
    # True when `name` is a target as the model wrote it, because the element could not be looked at.
    verbatim: bool = False


class RecordedStep(Wire):
    # A "call" is any tool that is given no element. No tool can repeat "by_hand", whose value says what it was.
    kind: Literal["fill", "click", "press_key", "upload", "drag", "by_hand", "call"]
    target: Landmark | None = None
    # Where a drag ends.
    to: Landmark | None = None
    value: str | bool | list[str] = ""
    tool: str = ""
    arguments: Json = {}
    origin: str = ""
    # The top frame just before the step, which shows what the step before it did.
    before: PageState | None = None


class DescribeElements(PageRequest[list[Landmark]]):
    refs: list[str]


class WatchUser(PageRequest[None]):
    on: bool


class FollowTab(BrowserRequest[None]):
    """Report the user's steps in this tab, and in those that it opens. With None, stop."""

    tab: int | None


class UserActed(BrowserEvent):
    step: RecordedStep


class FollowedFrameLoaded(BrowserEvent):
    tab: int
    frame: int
    url: str
    # "typed" when no click of the page's led there, "opened" in a tab that the page opened.
    cause: Literal["page", "typed", "back", "opened"]


class Recording(Wire):
    """A script that is on offer. It is also the data of the "save-skill" and "repair" widgets."""

    id: str = Field(default_factory=new_id)
    name: str
    description: str
    script: str
    parameters: Json = {}
    tools: list[str]
    # The pages on which it is suggested.
    urls: list[str] = []
    # For a repair: the script that it replaces, and the difference.
    replaces: str | None = None
    diff: str = ""
    # How many passwords become saved secrets with it.
    passwords: int = 0
    saved: bool = False


class SaveRecording(HostRequest[str]):
    """Whatever is left out is as offered. Returns the skill's name."""

    open_to_guests = True

    conversation: str
    # The conversation's latest, when None.
    recording: str | None = None
    name: str | None = None
    description: str | None = None
    script: str | None = None
