import re

from tests.jobs.sites.shops import HEADPHONES, sell
from tests.support.desktop import eventually
from tests.support.model import call

QUERY = "async () => (await chrome.tabs.query({})).map(({id, status}) => ({id, status}))"


def results(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def tabs_listed(request):
    return [int(tab) for tab in re.findall(r"^(\d+) .*headphones", results(request)[0], re.MULTILINE)]


def open_what_is_closed(request):
    closed = re.findall(r"Tab (\d+):(?:(?!\nTab ).)*Specifications \(closed", results(request)[-1], re.DOTALL)
    clicks = [call("click", target="Accept all"), call("click", target="Specifications")]
    return [step for tab in closed for step in (call("activate_tab", tab=int(tab)), *clicks)]


def search_all(request):
    return call("read_tabs", tabs=tabs_listed(request), search="battery life, weight")


def tabulate(request):
    """It knows only what the tools said."""
    pages, found = (results(request)[at].split("\n---\n") for at in (1, -1))
    lines = ["| Model | Stars | Price | Battery | Weight |", "|---|---|---|---|---|"]
    for page, passages in zip(pages, found, strict=True):
        top = re.search(r"# (.*) wireless headphones\s+\(image: (\S+) out of 5.*\s+~~\S+~~ (\S+)", page)
        specifications = re.findall(r"\| (?:Battery life|Weight) \| (.*) \|", passages)
        lines.append(f"| {' | '.join([*top.groups(), *specifications])} |")
    return "\n".join(lines)


async def test_five_shops_are_compared_with_one_card_though_a_tab_is_asleep(panel, web, model, cards_shown):
    first, *others = [sell(web, product) for product in HEADPHONES]
    await panel.tab.goto(first)
    await panel.page.evaluate(
        "(urls) => Promise.all(urls.map((url) => chrome.tabs.create({url, active: false})))", others
    )

    async def loaded():
        tabs = await panel.page.evaluate(QUERY)
        return all(tab["status"] == "complete" for tab in tabs) and tabs

    await panel.page.evaluate("(id) => chrome.tabs.discard(id)", (await eventually(loaded))[-1]["id"])
    model.script(
        call("list_tabs"),
        lambda request: call("read_tabs", tabs=tabs_listed(request)),
        search_all,
        lambda request: [*open_what_is_closed(request), search_all(request)],
        tabulate,
    )
    await panel.send("Compare the headphones in my tabs")
    assert "Read 5 tabs" in await panel.decide("approve")
    await panel.idle()

    assert await panel.answers.last.locator("tbody td").all_inner_texts() == [
        cell
        for it in HEADPHONES
        for cell in (it.name, f"{it.stars}", f"${it.cents / 100:.2f}", f"{it.battery_hours} hours", f"{it.grams} g")
    ]
    assert await cards_shown(panel) == ["Read 5 tabs"]
    assert not web.writes
