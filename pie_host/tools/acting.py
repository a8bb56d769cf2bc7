"""The plan shared by every tool that acts on elements."""

from dataclasses import dataclass
from itertools import groupby

from pie_host.protocol.acting import Move, Perform, Settled
from pie_host.protocol.errors import PieError
from pie_host.protocol.facts import Facts, Step
from pie_host.tools.context import Context
from pie_host.tools.observing import changes
from pie_host.tools.registry import Output, Plan
from pie_host.tools.targets import Target
from pie_host.tools.waiting import perform


@dataclass(frozen=True)
class Act:
    target: Target
    move: Move
    step: Step


def act_on(target: Target, kind: str, verb: str, text: str = "") -> Act:
    """`kind` is what the content script does, and `verb` is what the guard is told."""
    move = Move.model_validate({"kind": kind, "target": target.element, "text": text})
    link = target.element.link if verb == "click" else None
    url = link if link and link.scheme != "javascript" else None
    step = {"verb": verb, "place": target.place, "element": target.element, "text": text, "url": url}
    return Act(target, move, Step.model_validate(step))


def plan_acts(context: Context, summary: str, acts: list[Act], accept: str | None = None) -> Plan:
    """With `accept`, the plan is to do the last act again and say yes to that confirm()."""

    async def run() -> Output:
        browser, page = await context.workspace.browser(), await context.workspace.page()
        outcomes = [
            await perform(
                browser,
                page,
                frame,
                document,
                Perform(moves=[act.move for act in group], accept=accept, covers=context.guard.covered),
            )
            for (frame, document), group in groupby(acts, lambda act: (act.target.frame, act.target.place.document))
        ]
        refused = [dialog for dialog in outcomes[-1].dialogs if dialog.kind == "confirm" and not dialog.accepted]
        if refused and accept is None:

            async def confirm() -> Plan:
                return plan_acts(context, summary, acts[-1:], refused[0].text)

            return Output("", follow_up=confirm)
        return await tell_outcome(context, outcomes)

    if accept is None:
        return Plan(Facts(summary=summary, steps=[act.step for act in acts]), run)
    step = Step(verb="confirm", place=acts[-1].target.place, text=accept)
    return Plan(Facts(summary=f'Answer OK to "{accept}"', steps=[step]), run)


async def tell_outcome(context: Context, outcomes: list[Settled]) -> Output:
    lines = []
    for settled in outcomes:
        lines += settled.notes
        lines += [
            f'The page showed {dialog.kind} "{dialog.text}" ({"accepted" if dialog.accepted else "dismissed"}).'
            for dialog in settled.dialogs
        ]
        if settled.pending:
            lines.append(f"Still pending: {', '.join(settled.pending)}.")
    try:
        lines.append(await changes(context))
    except PieError as error:
        lines.append(f"Done, but the page cannot be read: {error}")
    return Output("\n".join(lines))
