import csv
import json

from playwright.async_api import expect

from tests.jobs.sites.back_office import back_office, make_orders
from tests.support.model import call


async def test_2000_orders_are_exported_whole_from_a_later_page(panel, web, model, cards_shown):
    orders = make_orders(2000)
    await panel.tab.goto(back_office(web, orders))
    await expect(panel.tab.locator("#range")).to_have_text("1–100 of 2,000")
    await panel.tab.get_by_label("Go to next page").click()
    await expect(panel.tab.locator("#range")).to_have_text("101–200 of 2,000")
    model.script(call("extract", file="orders.csv"), "I saved all 2,000 orders.")
    await panel.send("Export all the orders as CSV")
    await expect(panel.answers.last).to_have_text("I saved all 2,000 orders.", timeout=120_000)

    header, *rows = csv.reader((panel.desktop.home / "files/orders.csv").read_text("utf-8-sig").splitlines())
    assert header == ["Order", "Date", "Customer", "Status", "Shipped", "Total"]
    assert rows == [
        [
            f"#{order['id']}",
            order["date"],
            f"{order['name'].replace('=', chr(39) + '=')} {order['email']}",
            order["status"],
            "Yes" if order["shipped"] else "No",
            order["total"],
        ]
        for order in orders
    ]
    await expect(panel.page.get_by_role("button", name="Download")).to_be_visible()
    assert await cards_shown(panel) == []
    result = model.requests[-1]["messages"][-1]["content"]
    assert "2,000 rows from 20 pages" in result and len(json.dumps(result)) < 1000 and not web.writes
