import json

from playwright.async_api import expect

from tests.jobs.approving import approve_all, last_result
from tests.jobs.sites.billing import CODE, Billing, pdf_of
from tests.support.model import call
from tests.support.panel import side_panel

WANTED = [f"INV-2025{month:02}" for month in range(12, 0, -1)]


def downloading(numbers):
    return [call("click", target=f'"Download PDF" in "{number}"') for number in numbers]


async def test_the_user_enters_the_code_and_twelve_files_are_saved_with_no_card(home, web, model, tmp_path):
    site, folder = Billing(web), tmp_path / "downloads"
    folder.mkdir()
    (settings := home / "profile/Default/Preferences").parent.mkdir(parents=True)
    settings.write_text(json.dumps({"download": {"default_directory": str(folder)}}))
    async with side_panel(home, site.url) as panel:
        # Playwright takes downloads over, which would hide Chrome's own limit on them.
        session = await panel.desktop.browser.new_browser_cdp_session()
        await session.send("Browser.setDownloadBehavior", {"behavior": "default"})
        await panel.add_model(model)
        model.script(
            call("click", target="Billing"),
            call("select", target="Year", option="2025"),
            [*downloading(WANTED[:10]), call("click", target="Older")],
            downloading(WANTED[10:]),
            "All twelve are in your downloads.",
        )
        await panel.send("Download my invoices for 2025")
        await expect(panel.page.get_by_role("heading", name="This page wants a one-time code")).to_be_visible()
        await panel.tab.get_by_label("Digit 1").click()
        await panel.tab.keyboard.type(CODE)
        assert await approve_all(panel) == []

    assert {file.name: file.read_bytes() for file in folder.iterdir()} == {f"{n}.pdf": pdf_of(n) for n in WANTED}
    assert site.downloaded == WANTED
    assert 'Downloaded "INV-202501.pdf"' in last_result(model.requests[-1])
    assert CODE not in str(model.requests)
