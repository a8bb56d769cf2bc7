from playwright.async_api import expect

from tests.jobs.approving import approve_all, attach
from tests.programs.customers import COLUMNS, as_stored, customers, write_rows
from tests.support.django_site import django_site
from tests.support.model import call

FIRST = ("Ada Lovelace", "ada@example.com", "London", "Pro")


async def test_one_row_is_shown_and_eighty_follow_on_two_cards_with_no_model(panel, model, tmp_path):
    with django_site(tmp_path) as site:
        await panel.tab.goto(site.url("/admin/shop/customer/"))
        model.script(
            call("click", target="Add customer"),
            call("fill_form", fields=dict(zip(COLUMNS, FIRST, strict=True)), submit="Save and add another"),
            "Added.",
        )
        await panel.send("Add the customer Ada Lovelace, ada@example.com, of London, on the Pro plan")
        assert len(await approve_all(panel)) == 1

        await panel.page.get_by_role("button", name="Save as skill").click()
        # Each row starts at the form, and does not load the list only to click its link.
        script = await panel.page.get_by_label("Script", exact=True).input_value()
        assert script.startswith(f'navigate("{site.origin}/admin/shop/customer/add/")\nfill_form(')
        await panel.page.get_by_label("Name", exact=True).fill("add-customer")
        await panel.page.get_by_role("button", name="Save skill").click()
        await expect(panel.page.get_by_text("Run it with /add-customer")).to_be_visible()

        await attach(panel, write_rows(tmp_path / "new.csv", customers(80)))
        await panel.send("/add-customer ")
        first, rest = await approve_all(panel)

        assert "Customer 0" in first and "other 79 rows" in rest
        assert "80 of 80 rows done" in await panel.answer()
        assert site.customers() == as_stored([FIRST, *customers(80)])
        assert len(model.requests) == 3
