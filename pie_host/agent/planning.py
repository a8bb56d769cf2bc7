"""The plan, kept with the conversation and shown as one live to-do list."""

from pie_host.agent.gate import CallRecord
from pie_host.agent.task import Task
from pie_host.protocol.base import Json, new_id
from pie_host.protocol.transcript import WidgetItem
from pie_host.tools.planning import update_plan


class Planning:
    def __init__(self, task: Task) -> None:
        # Only this task's own plan: an earlier one's open steps are not its to finish.
        self.steps: list[Json] = []
        self._task = task
        self._item = new_id()
        task.gate.observers.append(self._observe)

    @property
    def open_steps(self) -> list[str]:
        return [step["text"] for step in self.steps if not step["done"]]

    def _observe(self, record: CallRecord) -> None:
        if record.action.tool != update_plan.name or not record.result.ok:
            return
        self.steps = record.result.data
        self._task.conversation.save_state("plan", self.steps)
        text = "\n".join(f"[{'x' if step['done'] else ' '}] {step['text']}" for step in self.steps)
        self._task.context.user.show(WidgetItem(id=self._item, widget="plan", data={"steps": self.steps}, text=text))
