"""Making and running skills from the real panel's chat."""

import json

from playwright.async_api import expect

from tests.support.model import call
from tests.support.panel import side_panel


async def test_the_agent_writes_a_skill_and_the_user_runs_it(home, model, web, write_skill):
    write_skill("elsewhere", "urls: other.test")
    web.add("/orders/7", "<h1>Order 7</h1>")
    skill = {
        "name": "chase_order",
        "description": "Chases an order",
        "template": "Ask {{who}} about it.\nBe brief.",
        "allowed_tools": ["read_page"],
        "parameters": {"properties": {"who": {"type": "string"}}, "required": ["who"]},
        "urls": ["shop.test/orders/*"],
    }
    async with side_panel(home, web.origin("shop.test") + "/orders/7") as panel:
        await panel.add_model(model)
        model.script(call("use_tool", name="create_skill", arguments=skill), "Saved it.")
        await panel.send("Make that a skill")
        assert "Ask {{who}} about it.\nBe brief." in await panel.decide("approve")
        assert await panel.answer() == "Saved it."

        await panel.input.press_sequentially("/chase_")
        await expect(panel.page.locator("#suggestions").get_by_role("option")).to_have_text(
            ["/chase-orderChases an order"]
        )
        await panel.input.press("Enter")
        await panel.page.locator(".parameters").get_by_label("who").fill("Ann")
        model.script(call("navigate", url=web.origin("shop.test")), "Asked.")
        await panel.input.press("Enter")
        assert "you have not yet run it" in await panel.decide("approve")
        await expect(panel.answers.last).to_have_text("Asked.")
        assert all(text in json.dumps(model.requests[-1]) for text in ("Ask Ann about it.", "tool list"))

        await panel.idle()
        await panel.page.evaluate("async () => (await import('./chat/session.js')).startNew()")
        await expect(panel.page.get_by_role("button", name="/chase-order")).to_be_visible()
        await expect(panel.page.get_by_role("button", name="/elsewhere")).to_have_count(0)
