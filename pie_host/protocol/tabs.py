"""Arranging tabs, and putting them back."""

from pie_host.protocol.base import BrowserRequest, HostRequest, Wire
from pie_host.protocol.browser import Loaded, Tab


class TabGroup(Wire):
    id: int
    title: str
    color: str


class TabListing(Wire):
    tabs: list[Tab]
    groups: list[TabGroup]


class ListTabs(BrowserRequest[TabListing]):
    pass


class ActivateTab(BrowserRequest[None]):
    tab: int


class WakeTab(BrowserRequest[Loaded | None]):
    """Load a tab that Chrome has unloaded. None where there was no need."""

    tab: int


class GroupTabs(BrowserRequest[None]):
    """The tabs share a window. They join `group` if it is given and still there, or else a new one."""

    tabs: list[int]
    title: str
    color: str | None = None
    group: int | None = None


class UngroupTabs(BrowserRequest[None]):
    tabs: list[int]


class MoveTabs(BrowserRequest[None]):
    tabs: list[int]
    # A new window, when None or no longer open.
    window: int | None
    # -1 is the end.
    index: int


class ReopenTab(BrowserRequest[int]):
    """Bring a closed tab back, with its history if the browser still has it. Returns its new id."""

    tab: Tab


class SearchInTab(BrowserRequest[Loaded]):
    """Search with the user's default engine."""

    tab: int
    query: str


class UndoTabChange(HostRequest[None]):
    change: str
