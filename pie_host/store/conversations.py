"""Saved conversations: their items, their model history and their state."""

import json
import time
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from pie_host.protocol.conversations import ConversationSummary
from pie_host.protocol.errors import PieError
from pie_host.protocol.messages import Message
from pie_host.protocol.transcript import Item
from pie_host.store.database import Database

TITLE_LENGTH = 60


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


class Conversations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def summaries(self) -> list[ConversationSummary]:
        rows = self._database.execute("SELECT id, title, updated FROM conversations ORDER BY updated DESC")
        return [ConversationSummary(id=key, title=title, updated=updated) for key, title, updated in rows]

    def get(self, conversation: str) -> "Conversation":
        found = Conversation(self._database, conversation)
        found.summary()
        return found

    def begin(self, conversation: str, first_message: str) -> "Conversation":
        """Open a conversation for a new task, creating it if it is new."""
        title = " ".join(first_message.split())
        if len(title) > TITLE_LENGTH:
            title = title[: TITLE_LENGTH - 1] + "…"
        self._database.execute(
            "INSERT INTO conversations (id, title, created, updated) VALUES (?1, ?2, ?3, ?3)"
            " ON CONFLICT (id) DO UPDATE SET updated = ?3",
            *(conversation, title, time.time()),
        )
        return Conversation(self._database, conversation)


class Conversation:
    def __init__(self, database: Database, conversation: str) -> None:
        self.id = conversation
        self._database = database

    def summary(self) -> ConversationSummary:
        for title, updated in self._query("SELECT title, updated FROM conversations WHERE id = ?"):
            return ConversationSummary(id=self.id, title=title, updated=updated)
        raise PieError(f"There is no conversation {self.id}. `pie sessions list` shows them.", "not_found")

    def rename(self, title: str) -> None:
        self._query("UPDATE conversations SET title = ?2 WHERE id = ?1", title)

    def items(self) -> list[Item]:
        rows = self._query("SELECT json FROM items WHERE conversation = ? ORDER BY position")
        return [_adapter(Item).validate_json(text) for (text,) in rows]

    def save_item(self, item: Item) -> None:
        self._query(
            "INSERT INTO items (conversation, id, json) VALUES (?, ?, ?)"
            " ON CONFLICT (conversation, id) DO UPDATE SET json = excluded.json",
            item.id,
            item.model_dump_json(),
        )

    def messages(self) -> list[Message]:
        rows = self._query("SELECT json FROM messages WHERE conversation = ? ORDER BY position")
        return [_adapter(Message).validate_json(text) for (text,) in rows]

    def add_message(self, message: Message) -> None:
        self._query("INSERT INTO messages (conversation, json) VALUES (?, ?)", message.model_dump_json())

    def replace_messages(self, messages: list[Message]) -> None:
        with self._database.transaction():
            self._query("DELETE FROM messages WHERE conversation = ?")
            for message in messages:
                self.add_message(message)

    def state(self, key: str) -> Any:
        """A JSON value that outlives tasks, compaction and restarts, or None."""
        rows = self._query("SELECT json FROM conversation_state WHERE conversation = ? AND key = ?", key)
        return json.loads(rows[0][0]) if rows else None

    def save_state(self, key: str, value: object) -> None:
        self._query("INSERT OR REPLACE INTO conversation_state VALUES (?, ?, ?)", key, json.dumps(value))

    def _query(self, sql: str, *values: object) -> list[Any]:
        return self._database.execute(sql, self.id, *values)
