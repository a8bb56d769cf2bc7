import re
from collections import Counter

from playwright.async_api import expect

from tests.jobs.sites.crowd import crowd
from tests.support.desktop import eventually
from tests.support.model import call
from tests.support.panel import side_panel

TOPICS = {"news": "News", "recipes": "Cooking", "docs": "Work", "tracker": "Work", "travel": "Lisbon", "video": "Video"}
TABS = """async () => {
  const titles = Object.fromEntries((await chrome.tabGroups.query({})).map(({id, title}) => [id, title]));
  return (await chrome.tabs.query({})).map(({url, status, groupId}) => ({url, status, group: titles[groupId]}));
}"""


def listing(request):
    text = next(message["content"] for message in request["messages"] if message["role"] == "tool")
    return re.findall(r"^(\d+) .* \| http://(\w+)\.test\S*(.*)", text, re.MULTILINE)


def close_duplicates(request):
    duplicates = [int(tab) for tab, _, notes in listing(request) if "same address" in notes]
    return call("use_tool", name="close_tabs", arguments={"tabs": duplicates})


def group_the_rest(request):
    groups = {}
    for tab, site, notes in listing(request):
        if site in TOPICS and "same address" not in notes:
            groups.setdefault(TOPICS[site], []).append(int(tab))
    return call("use_tool", name="group_tabs", arguments={"groups": groups})


async def test_150_tabs_are_tidied_with_a_card_to_close_and_a_card_to_group(home, web, model, cards_shown):
    urls, start = crowd(web), web.page("<p>Inbox")
    async with side_panel(home, start, args=["--process-per-site"]) as panel:

        async def tabs():
            return await panel.page.evaluate(TABS)

        async def loaded():
            return [tab["status"] for tab in await tabs()] == ["complete"] * 151

        await panel.page.evaluate(
            "(urls) => Promise.all(urls.map((url) => chrome.tabs.create({url, active: false})))", urls
        )
        await eventually(loaded, 120)
        await panel.add_model(model)
        model.script(call("list_tabs"), lambda request: [close_duplicates(request), group_the_rest(request)], "Tidy.")
        await panel.send("Close my duplicate tabs and sort the rest by topic")
        assert "Close 30 tabs" in await panel.decide("approve")
        assert "Group 120 tabs" in await panel.decide("approve")
        assert await panel.answer() == "Tidy."

        assert await cards_shown(panel) == ["Close 30 tabs", "Group 120 tabs"]
        tidy = await tabs()
        assert sorted(tab["url"] for tab in tidy) == sorted({start, *urls})
        counts = Counter(tab.get("group") for tab in tidy)
        assert counts == {None: 1, "News": 20, "Cooking": 20, "Work": 40, "Lisbon": 20, "Video": 20}

        await panel.page.get_by_role("button", name="Undo").last.click()
        await expect(panel.page.get_by_text("Undone")).to_be_visible()
        assert [(tab["url"], tab.get("group")) for tab in await tabs()] == [(url, None) for url in [start, *urls[:120]]]
