"""A card reaches the user wherever they are in the panel, and a running task says what it has used."""

import asyncio
import threading

from playwright.async_api import expect

from tests.support.desktop import eventually
from tests.support.model import call
from tests.support.shell import model_flags, pie_command

FORM = "<form method=post action=/save><button>Save</button></form>"
SAVE = call("click", target="Save")
SESSION = "(await import('./chat/session.js'))"


async def test_a_card_raised_while_its_conversation_loads_is_shown_and_stays(panel, model, web):
    release = threading.Event()
    await panel.tab.goto(web.page(FORM))
    model.script(lambda _: release.wait(60) and SAVE, "Saved.")
    await panel.send("Save it")
    await eventually(lambda: model.requests)
    [active] = await panel.call("ActiveConversations")
    await panel.page.locator("#new").click()
    host = await panel.desktop.host()
    host.suspend()
    try:
        release.set()
        await panel.page.evaluate(f"async (id) => void {SESSION}.open(id)", active["id"])
        await expect(panel.page.locator(".chat")).to_have_attribute("data-activity", "loading")
    finally:
        host.resume()
    await panel.card.get_by_role("textbox").fill("Not yet")
    await panel.page.evaluate(f"async (id) => {SESSION}.open(id)", active["id"])
    await expect(panel.card.get_by_role("textbox")).to_have_value("Not yet")
    await panel.decide("approve")
    assert await panel.answer() == "Saved."


async def test_settings_says_that_a_card_waits_and_usage_shows_meanwhile(panel, model, web):
    await panel.tab.goto(web.page(FORM))
    release = threading.Event()
    model.script(SAVE, lambda _: release.wait(60) and "Saved.")
    await panel.send("Save it")
    await panel.settings("skills")
    await panel.page.get_by_role("button", name="Needs you: Save it").click()
    await panel.decide("approve")
    await expect(panel.page.locator(".working").get_by_text("tokens")).to_be_visible()
    release.set()
    await expect(panel.page.locator(".answer .usage")).to_contain_text("tokens")
    await expect(panel.page.locator(".working")).to_be_hidden()


async def test_a_terminals_card_comes_forward_over_an_earlier_programs(panel, model, web, monkeypatch):
    monkeypatch.setenv("PIE_HOME", str(panel.desktop.home))
    await panel.tab.goto(web.page(FORM))
    await asyncio.gather(pie_command("call", "click", '{"target": "Save"}'), panel.decide("reject"))
    model.script(SAVE, "Saved.")
    run = pie_command("run", "Save it", "--url", web.page(FORM), *model_flags(model))
    done, _ = await asyncio.gather(run, panel.decide("approve"))
    assert done.out == "Saved.\n"
    await panel.tab.bring_to_front()


async def test_a_long_run_of_steps_shows_its_latest_and_then_folds(panel, model, web):
    release = threading.Event()
    await panel.tab.goto(web.page("<button onclick='this.after(1)'>More</button>"))
    model.script(
        [*[call("click", target="More")] * 11, call("click", target="Nowhere")], lambda _: release.wait(60) and "Done."
    )
    await panel.send("Go on")
    await expect(panel.page.locator(".steps > summary")).to_have_text("12 steps, 1 failed")
    await expect(panel.page.locator(".step:visible")).to_have_count(8)
    release.set()
    await panel.idle()
    await expect(panel.page.locator(".step:visible")).to_have_count(0)
    await panel.page.locator(".steps > summary").click()
    await expect(panel.page.locator(".step:visible")).to_have_count(12)


async def test_back_leaves_an_editor_and_keys_lead_out_of_settings_and_through_the_drawer(panel, model):
    model.script("Blue.")
    await panel.send("Name a colour")
    await panel.idle()
    await panel.page.locator("#new").click()
    section = await panel.settings("schedules")
    await section.get_by_role("button", name="Add schedule").click()
    await panel.page.get_by_role("button", name="Back").click()
    await expect(section.get_by_role("button", name="Add schedule")).to_be_focused()
    await panel.page.keyboard.press("Escape")
    await expect(panel.page.get_by_role("heading", name="Settings")).to_be_focused()
    await panel.page.keyboard.press("Escape")
    await expect(panel.input).to_be_focused()
    await panel.page.keyboard.press("Control+k")
    await panel.page.locator(".conversation").first.wait_for()
    await panel.page.keyboard.press("ArrowDown")
    await panel.page.keyboard.press("Enter")
    await expect(panel.answers).to_have_text(["Blue."])
