from decimal import Decimal

from tests.jobs.approving import approve_all, last_result
from tests.support.django_site import django_site
from tests.support.model import call

KINDS = ["Tea", "Mug", "Pot", "Tin"]
PRODUCTS = [(f"P-{n + 1}", f"{KINDS[n % 4]} no. {n + 1}", KINDS[n % 4], Decimal("4.50") + n % 17) for n in range(120)]
RAISED = {sku: price + Decimal("0.25") for sku, _, kind, price in PRODUCTS if kind == "Tea"}


async def test_thirty_prices_change_on_one_card_that_shows_each_old_and_new(panel, model, tmp_path):
    with django_site(tmp_path, "product") as site:
        for *words, price in PRODUCTS:
            site.sql("INSERT INTO shop_product (sku, name, category, price) VALUES (?, ?, ?, ?)", *words, str(price))
        await panel.tab.goto(site.url("/admin/shop/product/"))
        model.script(
            call("click", target='link "Tea"'),
            call("fill_form", fields={f'"Price" in "{sku}"': str(new) for sku, new in RAISED.items()}, submit="Save"),
            call("run_python", code="{row['SKU']: row['Price'] for row in extract()}"),
            "All 30 are changed.",
        )
        await panel.send("Raise the price of each tea by 0.25, and check them")
        [card] = await approve_all(panel)
        stored = site.sql("SELECT sku, price FROM shop_product ORDER BY id")

    assert stored == [(sku, RAISED.get(sku, price)) for sku, _, _, price in PRODUCTS]
    assert all(f"{sku} › Price" in card for sku in RAISED) and "unchecked" not in card
    assert "30 products were changed successfully" in last_result(model.requests[2])
    assert all(f'"{sku}": "{new}"' in last_result(model.requests[3]) for sku, new in RAISED.items())
