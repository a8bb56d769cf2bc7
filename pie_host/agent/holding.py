"""Ruling on the requests that a task's pages hold."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from pie_host.agent.approval import Approver, TaskOver
from pie_host.agent.late import LateRequests
from pie_host.agent.refusals import Refusals
from pie_host.guard.cards import card_for_requests
from pie_host.guard.verdicts import Ask, Deny
from pie_host.guard.writes import carries_typed_text, name_of, only_reads, rule_on
from pie_host.protocol.browser import GetTab
from pie_host.protocol.errors import PieError
from pie_host.protocol.facts import Action, Place
from pie_host.protocol.holds import HeldRequest, RequestHeld
from pie_host.protocol.transcript import NoticeItem
from pie_host.tools.context import Context

# Requests that a page starts together arrive within this time, and share a card.
TOGETHER_SECONDS = 0.02
# A background tab runs a timer up to a second late.
LATE_TIMER_SECONDS = 1.2


@dataclass
class Question:
    events: list[RequestHeld]
    answer: "asyncio.Task[bool]" = field(init=False)


class Holding:
    # It drives the tabs that its task has let go of, but never keeps another task out.
    busy = False

    def __init__(
        self,
        context: Context,
        approver: Approver,
        before_write: Callable[[Action], None],
        widen_fence: Callable[[int], Awaitable[None]],
    ) -> None:
        self._widen_fence = widen_fence
        self._context = context
        self._approver = approver
        self._before_write = before_write
        # The latest call that touched a page.
        self.action = Action(tool="", arguments={}, effect="none")
        # What was let through, for the receipts: each request, and whether it counts as a write.
        self.released: list[tuple[HeldRequest, bool]] = []
        # What the model has yet to be told, and what must end the task.
        self.problems: list[PieError] = []
        self.notes: list[str] = []
        self.ending: TaskOver | None = None
        # Takes over once the task has ended.
        self.late: LateRequests | None = None
        self._saving = asyncio.Event()
        self._refusals = Refusals()
        self._gathering: Question | None = None
        self._questions: set[asyncio.Task[bool]] = set()
        self._one_at_a_time = asyncio.Lock()

    async def on_held(self, event: RequestHeld) -> bool:
        request, state = event.request, self._context.guard
        if self.late:
            if allowed := await self.late.on_held(event):
                self.released.append((request, not only_reads(request, state)))
            return allowed
        if state.autosave_due and carries_typed_text(request, state):
            state.autosave_due = 0
            self._saving.set()
        if self._is_retry(request):
            return False
        verdict = rule_on(request, state)
        writes = not only_reads(request, state)
        if isinstance(verdict, Deny):
            return self._refuse([request], PieError(f"{name_of(request)} was blocked. {verdict.reason}", "denied"))
        if isinstance(verdict, Ask) and not await self._ask(event):
            return False
        if writes:
            try:
                self._before_write(self.action)
            except PieError as error:
                return self._refuse([request], error)
        if request.kind == "sync":
            self.notes.append(f"{name_of(request)} could not wait, so it failed. It is allowed now: repeat the action.")
        self.released.append((request, writes))
        return True

    async def answered(self) -> None:
        """Returns once no request is waiting for the user."""
        while self._questions:
            await asyncio.wait(self._questions)

    async def drain(self) -> None:
        """Before a task ends, lets an editor save what was typed, which afterwards would be blocked."""
        state = self._context.guard
        if state.typed and state.autosave_due:
            self._saving.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._saving.wait(), state.autosave_due + LATE_TIMER_SECONDS - time.monotonic())
        await self.answered()
        if self.ending:
            raise self.ending
        for problem in self.problems:
            self._context.user.show(NoticeItem(level="warning", text=str(problem)))
        self.notes += map(str, self.problems)
        self.problems = []

    def withdraw(self) -> None:
        for question in self._questions:
            question.cancel()

    def end(self) -> None:
        self.late = self.late or LateRequests(self._context, self.action, self._refusals)
        self.withdraw()

    def _is_retry(self, request: HeldRequest) -> bool:
        refusal = self._refusals.retried_by(request, self.action, self._context.guard)
        if refusal and refusal.action is not self.action and request.caused:
            note = f"The page tried {name_of(request)} again. It was refused before, so it stays blocked."
            self.notes += [note] if note not in self.notes else []
        return refusal is not None

    def _refuse(self, requests: list[HeldRequest], why: PieError | TaskOver) -> bool:
        for request in requests:
            self._refusals.add(request, self.action, self._context.guard)
        if isinstance(why, TaskOver):
            self.ending = self.ending or why
        else:
            self.problems.append(why)
        return False

    async def _ask(self, event: RequestHeld) -> bool:
        question = self._gathering
        if question is None or question.events[0].tab != event.tab:
            question = self._gathering = Question([])
            question.answer = asyncio.create_task(self._put(question))
            self._questions.add(question.answer)
            question.answer.add_done_callback(self._questions.discard)
        question.events.append(event)
        await asyncio.wait([question.answer])
        if self._gathering is question:
            self._gathering = None
        return not question.answer.cancelled() and question.answer.result()

    async def _put(self, question: Question) -> bool:
        await asyncio.sleep(TOGETHER_SECONDS)
        async with self._one_at_a_time:
            if self._gathering is question:
                self._gathering = None
            requests = [event.request for event in question.events]
            # An earlier card may have settled these meanwhile.
            if self.ending or any(map(self._is_retry, requests)):
                return False
            try:
                await self._show_card(question.events[0].tab, requests)
            except (PieError, TaskOver) as why:
                return self._refuse(requests, why)
            return True

    async def _show_card(self, tab_id: int, requests: list[HeldRequest]) -> None:
        state = self._context.guard
        verdicts = [rule_on(request, state) for request in requests]
        reasons = list(dict.fromkeys(r for verdict in verdicts if isinstance(verdict, Ask) for r in verdict.reasons))
        if not reasons:
            return
        tab = await (await self._context.workspace.browser()).call(GetTab(tab=tab_id))
        place = Place(tab=tab.id, title=tab.title, origin=tab.origin)
        card = card_for_requests(requests, self.action, place, reasons, state)
        if state.mode == "rehearsal" and any(reason.rule == "write" for reason in reasons):
            raise self._approver.end_of_rehearsal(card)
        await self._approver.ask(card, reasons, f"{name_of(requests[0])} was not sent")
        self._approver.grant_reach(reasons)
        await self._widen_fence(tab_id)
