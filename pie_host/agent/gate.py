"""The one gate. Every action passes here, whether a model, a script or a client asked for it."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial

from pie_host.guard.cards import build_card, masked_arguments
from pie_host.guard.policy import Ask, Deny, decide
from pie_host.guard.untrusted import wrap_untrusted
from pie_host.protocol.base import Json
from pie_host.protocol.errors import PieError
from pie_host.protocol.facts import Action, Facts
from pie_host.protocol.messages import ToolCall, ToolResult
from pie_host.protocol.tasks import Status
from pie_host.protocol.transcript import StepItem
from pie_host.tools.context import Context
from pie_host.tools.groups import more_tools_for, unwrap_call
from pie_host.tools.registry import Output, Plan, Tool

MAX_REJECTIONS = 3


class TaskOver(Exception):
    """Ends the task from wherever it is."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class CallRecord:
    action: Action
    # None when the call failed before its target was found.
    facts: Facts | None
    result: ToolResult
    rejected: bool


class Gate:
    def __init__(self, context: Context, tools: Iterable[Tool]) -> None:
        self.context = context
        self.tools = {tool.name: tool for tool in tools}
        self.tools["more_tools"] = more_tools_for(self.tools)
        # Told of every call once it has ended.
        self.observers: list[Callable[[CallRecord], None]] = []
        context.call = self.call

    async def run_turn(self, calls: list[ToolCall]) -> AsyncIterator[ToolResult]:
        """Run one model turn's calls in order. Those after a failure were planned on a false premise."""
        failed = False
        for call in calls:
            if call.problem or failed:
                result = ToolResult(ok=False, text=call.problem or "Not run, because an earlier call failed.")
            else:
                result = await self.call(*unwrap_call(call.name, call.arguments))
            failed = not result.ok
            yield result

    async def call(self, name: str, arguments: Json) -> ToolResult:
        started = time.perf_counter()
        step = StepItem(tool=name, arguments={}, summary=name)
        action = Action(tool=name, arguments=arguments, effect="none")
        facts = None
        try:
            tool = self._tool(name)
            action.effect = tool.effect
            planner: Callable[[], Awaitable[Plan]] | None = partial(tool.plan, self.context, arguments)
            while planner:
                plan = await planner()
                facts = facts or plan.facts
                step.summary, step.arguments = facts.summary, masked_arguments(action, facts)
                self.context.user.show(step)
                output = await (await self._cleared(action, plan, planner)).run()
                planner = output.follow_up
            step.status = "done" if output.ok else "failed"
        except PieError as error:
            refused = error.code in ("rejected", "denied", "invalid")
            output = Output(f"Error: {error}", source=None if refused else "page", ok=False)
            step.status = "rejected" if error.code == "rejected" else "failed"
        except BaseException as error:
            step.status = "rejected" if isinstance(error, TaskOver) else "unknown"
            self.context.user.show(step)
            raise
        text = wrap_untrusted(output.source, output.text) if output.source else output.text
        result = ToolResult(ok=output.ok, text=text, images=output.images, data=output.data)
        step.result, step.milliseconds = output.text, (time.perf_counter() - started) * 1000
        self.context.user.show(step)
        for observe in self.observers:
            observe(CallRecord(action, facts, result, step.status == "rejected"))
        return result

    def _tool(self, name: str) -> Tool:
        allowed = self.context.guard.allowed_tools
        if name not in self.tools:
            raise PieError(f"There is no tool {name!r}. Tools: {', '.join(self.tools)}.", "denied")
        if allowed is not None and name not in allowed and name != "more_tools":
            raise PieError(f"{name} is not on this task's tool list: {', '.join(sorted(allowed))}.", "denied")
        return self.tools[name]

    async def _cleared(self, action: Action, plan: Plan, planner: Callable[[], Awaitable[Plan]]) -> Plan:
        """The plan to run, once the guard and, where it asks, the user have let it through."""
        state = self.context.guard
        verdict = decide(action, plan.facts, state)
        if isinstance(verdict, Deny):
            raise PieError(verdict.reason, "denied")
        if not isinstance(verdict, Ask):
            return plan
        decision = await self.context.user.approve(build_card(action, plan.facts, verdict, state))
        if decision.choice == "discard":
            raise TaskOver("discarded", "You discarded the task.")
        if not decision.approved:
            state.rejections += 1
            if state.rejections >= MAX_REJECTIONS:
                raise TaskOver("rejected", "The task ended after three rejections.")
            reason = f" Reason: {decision.reason}" if decision.reason else ""
            raise PieError(f"The user rejected this, so nothing was done.{reason}", "rejected")
        fresh = await planner()
        if fresh.facts.steps != plan.facts.steps:
            raise PieError("The page changed while the card was open, so nothing was done. Look again.")
        state.granted |= {reason.origin for reason in verdict.reasons if reason.origin}
        return fresh
