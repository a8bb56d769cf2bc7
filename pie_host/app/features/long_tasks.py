"""Gives each task its plan, loop watch, hand-over and completion gate, and ends it with its receipts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pie_host.agent.completion import Completion
from pie_host.agent.handover import Handover
from pie_host.agent.planning import Planning
from pie_host.agent.progress import LoopWatch
from pie_host.agent.task import Task
from pie_host.app.feature import Feature
from pie_host.guard.batches import kind_of_endpoint
from pie_host.guard.state import GuardState
from pie_host.protocol.tasks import Outcome
from pie_host.protocol.transcript import WidgetItem

MOST_ENDPOINTS_SHOWN = 20


class LongTasks(Feature):
    # First, so that `finish` always finds its supervisor.
    order = 0

    async def prepare(self, task: Task) -> None:
        task.supervisors += [Handover(task), LoopWatch(task), Completion(task, Planning(task))]

    async def finish(self, task: Task, outcome: Outcome) -> None:
        [writes] = [part.writes for part in task.supervisors if isinstance(part, Completion)]
        rows = [
            *({"ok": False, "text": f"{name}: {why}"} for name, why in writes.failed),
            *({"ok": True, "text": text} for text in _grouped(writes.succeeded, task.context.guard)),
        ]
        if not rows:
            return
        data = {"rows": rows[:MOST_ENDPOINTS_SHOWN], "more": len(rows[MOST_ENDPOINTS_SHOWN:])}
        text = "\n".join(f"{'Sent' if row['ok'] else 'Failed'}: {row['text']}" for row in rows)
        task.context.user.show(WidgetItem(widget="sent", data=data, text=text))


def _grouped(counts: Iterable[tuple[str, int]], state: GuardState) -> Iterator[str]:
    """Writes that differ only in a record's id share a line."""
    groups: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for name, count in counts:
        method, _, endpoint = name.partition(" ")
        groups[kind_of_endpoint(method, endpoint, state)][name] = count
    for kind, group in groups.items():
        name, total = kind if len(group) > 1 else next(iter(group)), sum(group.values())
        yield f"{name} × {total}" if total > 1 else name
