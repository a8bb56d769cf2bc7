"""What a task would send to its model, for `pie run --dry-run`."""

from pie_host.agent.history import History
from pie_host.agent.task import Task
from pie_host.app.client import Client
from pie_host.app.feature import Feature, handles
from pie_host.app.features.tasks import Tasks
from pie_host.app.transcript import Transcript
from pie_host.app.unsaved import UnsavedConversation
from pie_host.browser.workspace import Workspace
from pie_host.guard.state import GuardState
from pie_host.protocol.calls import DryRun, PreviewTask
from pie_host.protocol.messages import UserMessage
from pie_host.protocol.transcript import NoticeItem
from pie_host.tools.context import Context


class DryRuns(Feature):
    @handles
    async def preview(self, client: Client, request: PreviewTask) -> DryRun:
        start = request.task.model_copy(update={"tab": None})
        conversation = UnsavedConversation(self.host.database, start.conversation, start.text)
        guard = GuardState(mode=start.mode, user_text=start.text)
        transcript = Transcript(self.host, conversation, client)
        context = Context(Workspace(self.host.browser, None), guard, transcript, start.attachments)
        gate = await self.host.feature(Tasks).open_gate(context)
        task = Task(start, conversation, context, gate, History(conversation, lambda: guard.seen), inbox=[start.text])
        try:
            for feature in self.host.features:
                await feature.prepare(task)
            task.history.append(UserMessage(text="\n\n".join(task.inbox), images=task.images))
            warnings = [item.text for item in conversation.items() if isinstance(item, NoticeItem)]
            return DryRun(prompt=task.prompt(), scripted=task.script is not None, warnings=warnings)
        finally:
            await context.workspace.close()
