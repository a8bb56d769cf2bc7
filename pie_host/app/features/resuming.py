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
from pie_host.protocol.transcript import Item, StepItem, UserItem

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
        conversation = self.host.feature(SavedConversations).saved(request.task.conversation)
        if conversation.summary().activity != "idle":
            raise PieError("That task is already running.", "busy")
        unheard = conversation.unheard_items()
        request.task.attachments += [file for item in unheard for file in conversation.files(item.id)]
        self.host.feature(Tasks).start(request.task, client)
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
        conversation.rewind(request.item)
        self.host.tell_panels(ItemsRemoved(conversation=conversation.id, first=request.item))
        self.host.feature(Tasks).start(request.task, client)
        await asyncio.sleep(0)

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
