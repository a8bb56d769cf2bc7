"""Weaker models announce a call and then stop. They are reminded, once in a task."""

import re
from collections.abc import Callable, Iterable

from pie_host.agent.task import Supervisor
from pie_host.protocol.messages import AssistantMessage

REMINDER = (
    "You described a tool call but made none, so nothing happened. Make the call now. If the task is done, answer it."
)
VERBS = "call|use|click|type|open|navigate|fill|select|scroll|press|search|read|check|look|submit|take a"
CHINESE_VERBS = "调用|使用|点击|输入|打开|填写|选择|滚动|搜索|读取|查看|提交"
PROMISE = re.compile(
    rf"\b(I('ll|’ll| will| am going to|'m going to)|let me|let's)( now| first| next| then)? ({VERBS})\b"
    rf"|(我将|我会|我来|让我|接下来我?)(现在|先|再)?({CHINESE_VERBS})",
    re.IGNORECASE,
)
# An offer that waits on the user is an answer.
CONDITION = re.compile(r"\b(if|once|when|after you|next time)\b|[?？]|如果|需要的话", re.IGNORECASE)
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？\n])")


class Reminder(Supervisor):
    def __init__(self, tool_names: Callable[[], Iterable[str]]) -> None:
        self._tool_names = tool_names
        self._reminded = False

    async def review(self, answer: AssistantMessage) -> str | None:
        if self._reminded or not self._meant_to_call(answer.text.strip()):
            return None
        self._reminded = True
        return REMINDER

    def _meant_to_call(self, text: str) -> bool:
        names = "|".join(map(re.escape, self._tool_names()))
        written_out = rf'<tool_call|"name":\s*"({names})",\s*"(arguments|parameters)"|\A(```\w*\s*)?({names})\('
        last = SENTENCE_END.split(text.rstrip("。！"))[-1]
        return bool(re.search(written_out, text) or (PROMISE.search(last) and not CONDITION.search(last)))
