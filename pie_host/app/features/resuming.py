"""Going on from where a task broke off, or going back to an earlier message."""

import asyncio
from typing import TYPE_CHECKING

from pie_host.agent.task import Task
from pie_host.app.client import Client
from pie_host.app.feature import Feature, handles
from pie_host.app.features.conversations import SavedConversations
from pie_host.app.features.tasks import Tasks
from pie_host.guard.untrusted import wrap_untrusted
from pie_host.protocol.conversations import ItemsRemoved, ResendMessage, ResumeTask
from pie_host.protocol.errors import PieError
from pie_host.protocol.transcript import Item, NoticeItem, StepItem, UserItem, WidgetItem
from pie_host.store.conversations import Conversation

if TYPE_CHECKING:
    from pie_host.app.host import Host

RESUMED = (
    "The last task broke off. Finish it. Repeat nothing that was done, and check anything whose outcome is unknown."
)


class Resuming(Feature):
    # Before anything that can fail a task, so that its mode is on record for Resume.
    order = 0

    def __init__(self, host: "Host") -> None:
        super().__init__(host)
        self._unheard: dict[str, list[Item]] = {}

    @handles
    async def resume(self, client: Client, request: ResumeTask) -> None:
        task = request.task
        conversation = self.host.feature(SavedConversations).saved(task.conversation)
        if conversation.summary().activity != "idle":
            raise PieError("That task is already running.", "busy")
        asked, since = _last_message(conversation.items())
        is_rows = any(isinstance(item, WidgetItem) and item.widget == "rows" for item in since)
        if (
            asked
            and (is_rows or _failed_at_once(since))
            and len(files := conversation.files(asked.id)) == len(asked.attachments)
        ):
            # The same again. Over rows the ledger then skips those that are done, which a model would not.
            task.text, task.params, task.attachments = asked.text, asked.params, files
            if not is_rows:
                self._rewind(conversation, asked.id)
            self.host.feature(Tasks).start(task, client)
        else:
            unheard = conversation.unheard_items()
            task.attachments += [file for item in unheard for file in conversation.files(item.id)]
            self.host.feature(Tasks).start(task, client)
            self._unheard[conversation.id] = unheard
        await asyncio.sleep(0)

    @handles
    async def resend(self, client: Client, request: ResendMessage) -> None:
        if not request.task.text.strip():
            raise PieError("The task is empty. Say what Pie should do.", "invalid")
        conversation = self.host.feature(SavedConversations).saved(request.task.conversation)
        saved = {file.name: file for file in conversation.files(request.item)}
        if gone := [name for name in request.kept_files if name not in saved]:
            raise PieError(f"Pie no longer has {gone[0]}. Edit the message, and attach the file again.", "not_found")
        request.task.attachments[:0] = [saved[name] for name in request.kept_files]
        self._rewind(conversation, request.item)
        self.host.feature(Tasks).start(request.task, client)
        await asyncio.sleep(0)

    def _rewind(self, conversation: Conversation, item: str) -> None:
        conversation.rewind(item)
        self.host.tell_panels(ItemsRemoved(conversation=conversation.id, first=item))

    async def prepare(self, task: Task) -> None:
        if task.request.mode != (task.conversation.state("mode") or "normal"):
            task.conversation.save_state("mode", task.request.mode)
        if (unheard := self._unheard.pop(task.conversation.id, None)) is None:
            return
        asked = [item.text for item in unheard if isinstance(item, UserItem)]
        steps = "\n".join(f"{item.summary}: {item.status}" for item in unheard if isinstance(item, StepItem))
        task.inbox[:0] = [*asked, *([f"Steps so far:\n{wrap_untrusted('steps', steps)}"] if steps else []), RESUMED]
        earlier = [item.text for item in task.conversation.items() if isinstance(item, UserItem)]
        task.context.guard.user_text = "\n".join(earlier)


def _last_message(items: list[Item]) -> tuple[UserItem | None, list[Item]]:
    """The user's last message, and what followed it. None if it was one of several in a row."""
    for place in reversed(range(len(items))):
        if isinstance(asked := items[place], UserItem):
            is_alone = not place or not isinstance(items[place - 1], UserItem)
            return asked if is_alone else None, items[place + 1 :]
    return None, items


def _failed_at_once(since: list[Item]) -> bool:
    notices = [item for item in since if isinstance(item, NoticeItem)]
    return notices == since and any(notice.level == "error" and notice.code != "interrupted" for notice in notices)
