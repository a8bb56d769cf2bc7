"""Listing, opening and managing saved conversations."""

from typing import Literal

from pie_host.protocol.base import BrowserEvent, BrowserRequest, HostEvent, HostRequest, Wire
from pie_host.protocol.models import TaskUsage
from pie_host.protocol.tasks import Mode, StartTask
from pie_host.protocol.transcript import Item, MarkdownNode

# "elsewhere" is running in another process: a second browser profile, or the command line.
Activity = Literal["idle", "running", "waiting", "elsewhere"]


class ConversationSummary(Wire):
    id: str
    title: str
    updated: float
    activity: Activity = "idle"
    # Set while it is archived: the Unix time at which it will be deleted.
    expires: float | None = None


class ConversationMatch(Wire):
    summary: ConversationSummary
    # The message that matched and its text around the match, unless only the title did.
    item: str | None = None
    excerpt: str = ""


class ConversationPage(Wire):
    summary: ConversationSummary
    items: list[Item]
    has_earlier: bool
    # That of its last task.
    mode: Mode


class ListConversations(HostRequest[list[ConversationSummary]]):
    """Newest first."""

    archived: bool = False
    limit: int = 100


class ActiveConversations(HostRequest[list[ConversationSummary]]):
    """Those that are running or waiting in this host, saved or not."""


class SearchConversations(HostRequest[list[ConversationMatch]]):
    query: str


class OpenConversation(HostRequest[ConversationPage]):
    """Its newest items, or those just before the item `before`."""

    conversation: str
    before: str | None = None


class RenameConversation(HostRequest[None]):
    conversation: str
    title: str


class ArchiveConversation(HostRequest[None]):
    conversation: str
    archived: bool


class DeleteConversation(HostRequest[None]):
    conversation: str


class ExportConversation(HostRequest[str]):
    """As Markdown."""

    conversation: str


class ResendMessage(HostRequest[None]):
    """Starts `task` in place of the user's message `item` and all that followed it."""

    item: str
    task: StartTask
    # The names of that message's files which go again, beside those in `task`.
    kept_files: list[str] = []


class ResumeTask(HostRequest[None]):
    """Starts `task`, telling the model what the unfinished one had been asked and had done.

    A run over rows, or a task that failed before it did anything, is started again as it was.
    """

    task: StartTask


class ConversationChanged(HostEvent):
    summary: ConversationSummary


class ConversationDeleted(HostEvent):
    conversation: str


class ItemsRemoved(HostEvent):
    """The item `first` is gone, with all that followed it."""

    conversation: str
    first: str


class AnswerGrew(HostEvent):
    """A streaming answer's change: how much of what was sent still stands, and what follows that."""

    conversation: str
    item: str
    kept_nodes: int
    nodes: list[MarkdownNode]
    # Empty unless it grew or was withdrawn.
    reasoning: str
    # Whether `reasoning` replaces what was sent, rather than adding to it.
    restarted: bool


class UsageGrew(HostEvent):
    """What a running task has used so far."""

    conversation: str
    usage: TaskUsage


class ShowActivity(BrowserRequest[None]):
    """For the toolbar badge, which must work with no panel open."""

    conversation: str
    activity: Activity


class StopPressed(BrowserEvent):
    """The user pressed the shortcut that stops every task."""
