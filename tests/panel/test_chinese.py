import json
import re
from pathlib import Path

from playwright.async_api import expect

from tests.support.model import call
from tests.support.panel import side_panel

PANEL = Path(__file__).parents[2] / "extension/panel"
CATALOGUE = {key: text for file in PANEL.glob("zh/*.json") for key, text in json.loads(file.read_bytes()).items()}


def test_every_string_in_the_panel_has_chinese_with_the_same_placeholders():
    sources = (file.read_text(encoding="utf-8") for file in PANEL.rglob("*.js"))
    used = {json.loads(text) for source in sources for text in re.findall(r'\bt\(\s*("(?:[^"\\]|\\.)*")', source)}
    assert used - set(CATALOGUE) == set()
    names = re.compile(r"\{\w+\}").findall
    assert [key for key, text in CATALOGUE.items() if set(names(key)) != set(names(text))] == []


async def test_cards_and_errors_are_chinese_but_what_came_from_the_page_is_untouched(home, web, model):
    url = web.page("<form method=post><label>Address <input name=a></label><button>Delete</button></form>")
    async with side_panel(home, url, chinese=True) as panel:
        await panel.add_model(model)
        value = "Stop {name} $&"
        model.script(
            call("fill_form", fields={"Address": value}, submit="Delete"), call("ask_user", question="Read it again?")
        )
        await panel.send("Settings")
        card = await panel.decide("reject")
        assert all(part in card for part in ("需要你批准", "Address", value, "Delete"))
        assert not any(english in card for english in ("Fill in", "submits", "Sent to"))
        await expect(panel.page.locator(".question h2")).to_have_text("Read it again?")
        await panel.page.locator("#stop").click()
        await expect(panel.page.locator(".blocks > .notice")).to_contain_text("已停止")
        await expect(panel.page.locator(".user .bubble")).to_have_text("Settings")
