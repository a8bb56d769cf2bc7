"""The messages that the model sees. They are only ever appended to, or replaced as a whole."""

from collections.abc import Callable

from pie_host.protocol.messages import AssistantMessage, Message, ToolMessage
from pie_host.store.conversations import Conversation

INTERRUPTED = "The task was interrupted, so this call's outcome is unknown. Check before repeating it."


class History:
    def __init__(self, conversation: Conversation, seen: Callable[[], set[str]]) -> None:
        self.messages = conversation.messages()
        self._conversation = conversation
        self._seen = seen
        self._saved_seen = set(seen())
        self._answer_orphans()

    def append(self, message: Message) -> None:
        # Saved first, so that no crash leaves a page in the history without its origin in `seen`.
        if self._seen() != self._saved_seen:
            self._saved_seen = set(self._seen())
            self._conversation.save_state("seen", sorted(self._saved_seen))
        self._conversation.add_message(message)
        self.messages.append(message)

    def restart(self, messages: list[Message]) -> None:
        self._conversation.replace_messages(messages)
        self.messages = list(messages)

    def _answer_orphans(self) -> None:
        """Providers refuse a history in which a call has no result."""
        answered = set()
        for message in reversed(self.messages):
            if isinstance(message, ToolMessage):
                answered.add(message.call_id)
                continue
            if isinstance(message, AssistantMessage):
                for call in message.calls:
                    if call.id not in answered:
                        self.append(ToolMessage(call_id=call.id, name=call.name, ok=False, text=INTERRUPTED))
            return
