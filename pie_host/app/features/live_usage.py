"""Tells the panels what a task has used while it is still running."""

from pie_host.agent.spending import Spending
from pie_host.agent.task import Supervisor, Task
from pie_host.app.feature import Feature
from pie_host.protocol.conversations import UsageGrew
from pie_host.protocol.messages import AssistantMessage


class LiveUsage(Feature):
    async def prepare(self, task: Task) -> None:
        task.supervisors.append(_Meter(self, task))


class _Meter(Supervisor):
    def __init__(self, feature: LiveUsage, task: Task) -> None:
        self._host = feature.host
        self._task = task

    async def after_reply(self, reply: AssistantMessage) -> None:
        if spending := next((each for each in self._task.supervisors if isinstance(each, Spending)), None):
            self._host.tell_panels(UsageGrew(conversation=self._task.conversation.id, usage=spending.usage))
