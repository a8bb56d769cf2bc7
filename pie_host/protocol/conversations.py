"""Listing and opening saved conversations."""

from typing import Literal

from pie_host.protocol.base import HostEvent, HostRequest, Wire
from pie_host.protocol.transcript import Item

Activity = Literal["idle", "running", "waiting"]


class ConversationSummary(Wire):
    id: str
    title: str
    updated: float
    activity: Activity = "idle"


class ListConversations(HostRequest[list[ConversationSummary]]):
    pass


class OpenConversation(HostRequest[list[Item]]):
    conversation: str


class RenameConversation(HostRequest[None]):
    conversation: str
    title: str


class ConversationChanged(HostEvent):
    summary: ConversationSummary
