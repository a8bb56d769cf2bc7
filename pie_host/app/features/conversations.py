"""Saved conversations, for the panel."""

from pie_host.app.client import Client
from pie_host.app.feature import Feature, handles
from pie_host.app.features.tasks import Tasks
from pie_host.app.markdown import for_panel
from pie_host.protocol.conversations import (
    ConversationChanged,
    ConversationSummary,
    ListConversations,
    OpenConversation,
    RenameConversation,
)
from pie_host.protocol.transcript import Item


class SavedConversations(Feature):
    @handles
    async def list_all(self, client: Client, request: ListConversations) -> list[ConversationSummary]:
        return [self._with_activity(summary) for summary in self.host.conversations.summaries()]

    @handles
    async def open(self, client: Client, request: OpenConversation) -> list[Item]:
        items = self.host.conversations.get(request.conversation).items()
        if live := self.host.feature(Tasks).transcripts.get(request.conversation):
            items += live.previewed.values()
        return [for_panel(item) for item in items]

    @handles
    async def rename(self, client: Client, request: RenameConversation) -> None:
        conversation = self.host.conversations.get(request.conversation)
        conversation.rename(request.title)
        self.host.tell_panels(ConversationChanged(summary=self._with_activity(conversation.summary())))

    def _with_activity(self, summary: ConversationSummary) -> ConversationSummary:
        if live := self.host.feature(Tasks).transcripts.get(summary.id):
            summary.activity = live.activity
        return summary
