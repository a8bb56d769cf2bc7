"""Tools that read a page."""

from pie_host.protocol.facts import Facts, Step
from pie_host.protocol.seeing import Scope
from pie_host.tools.context import Context
from pie_host.tools.observing import current_place, look
from pie_host.tools.registry import Arguments, Output, Plan, tool


class SnapshotArguments(Arguments):
    scope: Scope = "auto"


@tool("read")
async def snapshot(context: Context, args: SnapshotArguments) -> Plan:
    """The page's text and controls."""

    async def run() -> Output:
        return Output(await look(context, args.scope))

    return Plan(Facts(summary="Look at the page", steps=[Step(verb="read", place=await current_place(context))]), run)


@tool("read")
async def read_page(context: Context, args: Arguments) -> Plan:
    """The page's whole text, as Markdown."""

    async def run() -> Output:
        return Output(await look(context, "page", markdown=True))

    return Plan(Facts(summary="Read the page", steps=[Step(verb="read", place=await current_place(context))]), run)
