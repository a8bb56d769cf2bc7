from playwright.async_api import expect

from tests.support.django_site import django_site
from tests.support.model import call
from tests.support.panel import side_panel

KEY = "sk-pasted-0123456789abcdef"
ADD = call("fill_form", fields={"Name": "Ada Lovelace", "City": "London", "Plan": "Pro"}, submit="Save")


async def test_a_pasted_key_and_one_card_add_a_record_once_and_reject_adds_none(home, model, tmp_path):
    with django_site(tmp_path) as site:
        async with side_panel(home, site.url("/admin/shop/customer/add/")) as panel:
            form = panel.page.locator(".first-run")
            await expect(form.locator("[type=submit]")).to_be_in_viewport()
            await form.locator("[name=kind]").select_option("openai-compatible")
            await form.locator("[name=base_url]").fill(model.base_url)
            await form.locator("[name=key]").fill(KEY)
            await form.locator("[name=model]").fill("scripted")
            await form.locator("[type=submit]").click()
            await panel.page.locator(".greeting").wait_for()

            model.script(ADD, "I left it out.")
            await panel.send("Add Ada Lovelace of London on the Pro plan")
            await panel.decide("reject", "Wrong city")
            assert await panel.answer() == "I left it out."
            assert site.customers() == []
            assert "Wrong city" in model.requests[-1]["messages"][-1]["content"]

            model.script(ADD, "Ada is **added**.")
            await panel.send("London is right after all")
            card = await panel.decide("approve")
            assert await panel.answer() == "Ada is added."
            assert all(part in card for part in ("Ada Lovelace", "London", "Pro", "fill_form", site.origin))
            assert site.customers() == [("Ada Lovelace", "", "London", "pro")]
            assert len(model.requests) == 4
            assert await panel.page.locator(".step.decided").count() == 2
            assert model.web.hits[-1].headers["authorization"] == f"Bearer {KEY}"
            assert KEY not in await panel.page.content()
