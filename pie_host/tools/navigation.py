from pie_host.protocol.browser import GetTab
from pie_host.protocol.facts import Facts, Step
from pie_host.tools.acting import tell_outcome
from pie_host.tools.context import Context
from pie_host.tools.registry import Arguments, Output, Plan, tool
from pie_host.tools.waiting import load_url


class NavigateArguments(Arguments):
    url: str


@tool("read")
async def navigate(context: Context, args: NavigateArguments) -> Plan:
    """Go to a URL in this tab."""
    browser = await context.workspace.browser()
    base = None
    if context.workspace.tab is not None and args.url.startswith(("/", "?", "#", ".")):
        base = (await browser.call(GetTab(tab=context.workspace.tab))).url
    url = await browser.parse_url(args.url, base)

    async def run() -> Output:
        return await tell_outcome(context, [await load_url(browser, await context.workspace.page(), url.href)])

    return Plan(Facts(summary=f"Go to {url.host or url.href}", steps=[Step(verb="navigate", url=url)]), run)
