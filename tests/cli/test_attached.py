import asyncio
import json
import signal
import sys

from playwright.async_api import expect

from pie_host import Pie
from tests.support.desktop import desktop, eventually
from tests.support.model import call
from tests.support.panel import side_panel
from tests.support.shell import PIE, finish, model_flags, pie_command, start

LIKE = "<button onclick=\"fetch('/like', {method: 'POST'})\">Like</button>"
FORM = "<h1>Orders</h1><form method=post action=/send><button>Send</button></form>"


async def test_pie_call_follows_the_user_and_open_leaves_their_page_alone(home, web):
    async with desktop(home) as browser:
        tab = await browser.open(web.page("<p>Hello \x1b[2J\x9b</p><button onclick=this.remove()>Fold</button>" + LIKE))
        first = await finish(await start(sys.executable, "-X", "importtime", *PIE[1:], "call", "snapshot"))
        assert "Hello" in first.out and not {"\x1b", "\x9b"} & set(first.out)
        assert not {"asyncio", "pydantic", "rich"} & {line.split("|")[-1].strip() for line in first.err.splitlines()}
        # The ref is from another process's snapshot.
        assert (await pie_command("call", "click", "-", text='{"target": "e1"}')).code == 0
        failed = await pie_command("call", "click", '{"target": "Fold"}', "--json")
        assert (failed.code, json.loads(failed.out)["ok"]) == (1, False)

        # Between calls the page is the user's again: nothing that they send is held.
        await tab.click("text=Like")
        await eventually(lambda: web.writes)

        draft = web.page("<p>My draft</p>", "mail.test")
        await tab.goto(draft)
        assert "outside this task" in (await pie_command("call", "snapshot")).out
        tab = await tab.context.new_page()
        await tab.goto(draft)
        assert "My draft" in (await pie_command("call", "snapshot")).out
        async with Pie.attach() as pie:
            await pie.call("snapshot")
            await pie.open(web.page("<p>One</p>"))
            await pie.open(web.page("<p>Two</p>"))
            assert "Two" in (await pie.call("snapshot")).text
        assert tab.url == draft and len(tab.context.pages) == 3
        assert "Two" in (await pie_command("call", "snapshot")).out
        assert "click(target" in (await pie_command("call")).out
    assert json.loads((await pie_command("sessions", "list", "--json")).out) == []


async def test_an_attached_run_asks_in_the_panel_and_sees_no_page_unasked(home, web, model):
    async with side_panel(home, web.page("<p>Private</p>")) as panel:
        model.script("Four.", call("click", target="Send"), "Sent.")
        assert (await pie_command("run", "2+2?", *model_flags(model))).out == "Four.\n"
        assert "Private" not in str(model.requests)
        running = asyncio.create_task(pie_command("run", "Send it", "--url", web.page(FORM), *model_flags(model)))
        await panel.decide("approve")
        done = await running
        assert (done.code, done.out, len(web.writes)) == (0, "Sent.\n", 1) and "side panel" in done.err

        # A card does not outlive the command that raised it.
        await panel.tab.goto(web.page(FORM))
        await panel.tab.bring_to_front()
        calling = await start(*PIE, "call", "click", '{"target": "Send"}')
        await expect(panel.card).to_be_visible()
        calling.send_signal(signal.SIGINT)
        assert (await finish(calling)).code == 130
        await expect(panel.card).to_have_count(0)

        async def nothing_waits():
            return await panel.call("ActiveConversations") == []

        await eventually(nothing_waits)
        assert len(web.writes) == 1


async def test_an_attached_run_brings_its_shells_key_and_its_skills(home, model, tmp_path):
    skill = tmp_path / "greet.md"
    skill.write_text("---\nname: greet\ndescription: Greets\n---\nSay hello in Welsh.")
    env = {"OPENAI_API_KEY": "sk-from-the-shell", "OPENAI_BASE_URL": model.base_url}
    model.script("Shwmae.")
    async with desktop(home):
        done = await pie_command("run", "/greet", "-s", skill, "--model", "scripted", env=env)
        assert (done.code, done.out) == (0, "Shwmae.\n") and "in Welsh" in str(model.requests)
        assert model.web.writes[-1].headers["authorization"] == "Bearer sk-from-the-shell"
        assert "greet" in (await pie_command("run", "/greet")).err and len(model.requests) == 1


async def test_a_call_or_a_run_is_saved_as_a_skill_and_rows_follow_on_two_cards(home, web, model, tmp_path):
    form = web.page("<form method=post action=/save><label>Name <input name=name></label><button>Save</button></form>")
    fill = ["call", "fill_form", '{"fields": {"Name": "Ada"}, "submit": "Save"}', "--save-as"]
    (rows := tmp_path / "new péople.csv").write_text("Name\nBo\nCy\nDi\n")
    async with side_panel(home, form) as panel:

        async def with_cards(count, *command):
            await panel.reset()
            running = asyncio.create_task(pie_command(*command))
            for _ in range(count):
                await panel.decide("approve")
            return await running

        assert "already a skill" in (await pie_command(*fill, "auto-group-tabs")).out and not web.writes
        saved = await with_cards(1, *fill, "Add person")
        assert saved.code == 0 and saved.out.endswith("Saved as /add-person.\n") and 'click "Save"' in saved.err
        assert "3 of 3 rows done" in (await with_cards(2, "run", "/add-person", "--rows", rows, "--url", form)).out

        model.script(call("fill_form", fields={"Name": "Ed"}, submit="Save"), "Added.")
        done = await with_cards(1, "run", "Add Ed", "--url", form, "--save-as", "by-model", *model_flags(model))
        assert done.code == 0 and (home / "skills/by-model/scripts/main.py").exists()
        assert [hit.form["name"] for hit in web.writes] == ["Ada", "Bo", "Cy", "Di", "Ed"]

        assert (await pie_command("call", "screenshot", "--image", tmp_path / "view.jpg")).code == 0
        assert (tmp_path / "view.jpg").read_bytes().startswith(b"\xff\xd8")
