import json
import threading

from playwright.async_api import expect

from pie_host.protocol.version import HOST_NAME
from tests.soak.conversations import soak
from tests.support.desktop import eventually
from tests.support.model import call
from tests.support.panel import side_panel


async def test_random_kills_lose_no_message_and_repeat_no_action(home):
    counts = await soak(home, kills=3, seed=1)
    assert [counts[f"{victim} killed"] for victim in ("worker", "host", "browser")] == [1, 1, 1]


async def test_a_host_killed_in_mid_action_explains_itself_and_resumes(home, web, model):
    release = threading.Event()
    web.add("/pay", lambda _: release.wait(60) and "Paid")
    async with side_panel(home, web.page("<form method=post action=/pay><button>Pay</button></form>")) as panel:
        await panel.add_model(model)
        model.script(call("click", target="Pay"), "It went through.")
        await panel.send("Pay the bill")
        await panel.decide("approve")
        await eventually(lambda: web.writes)
        await panel.input.fill("A draft")
        manifest = home / f"profile/NativeMessagingHosts/{HOST_NAME}.json"
        moved = manifest.rename(home / "moved.json")
        (await panel.desktop.host()).kill()
        release.set()

        alert = panel.page.get_by_role("alert")
        await alert.get_by_role("button", name="Try again").click()
        await expect(alert).to_contain_text("not installed")
        await expect(alert.locator("code")).to_have_text("pie install")
        await panel.input.press("Enter")
        await expect(panel.page.locator(".toast")).to_contain_text("not running")
        moved.rename(manifest)
        await panel.page.locator(".toast button").click()
        await alert.get_by_role("button", name="Try again").click()

        await expect(panel.page.locator(".step.unknown")).to_contain_text("Outcome unknown")
        await panel.page.get_by_role("button", name="Resume").click()
        await expect(panel.answers).to_have_text(["It went through."])
        await expect(panel.input).to_have_value("A draft")
        assert "outcome is unknown" in json.dumps(model.requests[-1]["messages"])
        assert len(web.writes) == 1


async def test_a_message_sent_with_no_model_reaches_the_one_added_later(home, model):
    async with side_panel(home) as panel:
        await panel.attach("hint.txt", "of the sea")
        await panel.send("Name a colour")
        await panel.page.get_by_role("button", name="Open Settings").wait_for()
        await panel.add_model(model)
        model.script("Teal.")
        await panel.page.get_by_role("button", name="Try again").click()
        await expect(panel.answers).to_have_text(["Teal."])
        assert json.dumps(model.requests[0]["messages"]).count("Name a colour") == 1
        assert "of the sea" in json.dumps(model.requests[0]["messages"])


async def test_two_profiles_work_at_once_and_each_sees_the_others_task(home, model):
    release = threading.Event()
    model.script(lambda _: release.wait(60) and "From the first.", "From the second.")
    async with side_panel(home) as first, side_panel(home, profile_name="second") as second:
        await first.add_model(model)
        await first.send("Take your time")
        await eventually(lambda: model.requests)
        await second.send("Be quick")
        await expect(second.answers).to_have_text(["From the second."])
        await second.page.locator("#history").click()
        await second.page.locator(".conversation", has_text="Take your time").click()
        await expect(second.page.locator(".chat .banners")).to_contain_text("running in another browser")
        release.set()
        await expect(second.answers).to_have_text(["From the first."])
        await second.idle()
