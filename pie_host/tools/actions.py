"""Tools that act on a page."""

from typing import Literal

from pie_host.protocol.acting import Move, Perform
from pie_host.protocol.facts import Facts, Step
from pie_host.tools.acting import act_on, plan_acts, tell_outcome
from pie_host.tools.context import Context
from pie_host.tools.observing import current_place
from pie_host.tools.registry import Arguments, Output, Plan, tool
from pie_host.tools.targets import find


class ClickArguments(Arguments):
    target: str


@tool("act")
async def click(context: Context, args: ClickArguments) -> Plan:
    """Click an element."""
    target = await find(context, args.target, "click")
    return plan_acts(context, f'Click "{target.element.name}"', [act_on(target, "click", "click")])


class TypeArguments(Arguments):
    target: str
    text: str


@tool("act")
async def type_text(context: Context, args: TypeArguments) -> Plan:
    """Replace a field's text."""
    target = await find(context, args.target, "type")
    return plan_acts(context, f'Type into "{target.element.name}"', [act_on(target, "type", "type", args.text)])


class SelectArguments(Arguments):
    target: str
    option: str


@tool("act")
async def select(context: Context, args: SelectArguments) -> Plan:
    """Choose an option in a dropdown."""
    target = await find(context, args.target, "select")
    summary = f'Choose "{args.option}" in "{target.element.name}"'
    return plan_acts(context, summary, [act_on(target, "select", "select", args.option)])


class KeyArguments(Arguments):
    key: str


@tool("act")
async def press_key(context: Context, args: KeyArguments) -> Plan:
    """Press a key, such as Enter."""
    target = await find(context, "", "any")
    return plan_acts(context, f"Press {args.key}", [act_on(target, "key", "key", args.key)])


class FormArguments(Arguments):
    fields: dict[str, str | bool]
    submit: str | None = None


@tool("act")
async def fill_form(context: Context, args: FormArguments) -> Plan:
    """Set fields ({target: value}), then click submit if given."""
    acts = [
        act_on(await find(context, label, "fill"), "fill", "type", str(value)) for label, value in args.fields.items()
    ]
    summary = f"Fill in {len(acts)} field{'s' * (len(acts) != 1)}"
    if args.submit:
        button = await find(context, args.submit, "click", near=acts[-1].target if acts else None)
        acts.append(act_on(button, "click", "click"))
        summary += f' and click "{button.element.name}"'
    return plan_acts(context, summary, acts)


class ScrollArguments(Arguments):
    direction: Literal["down", "up"] = "down"


@tool("read")
async def scroll(context: Context, args: ScrollArguments) -> Plan:
    """Scroll by one screen."""
    page = await context.workspace.page()

    async def run() -> Output:
        settled = await page.top.call(Perform(moves=[Move(kind="scroll", text=args.direction)]))
        return await tell_outcome(context, [settled])

    step = Step(verb="read", place=await current_place(context))
    return Plan(Facts(summary=f"Scroll {args.direction}", steps=[step]), run)
