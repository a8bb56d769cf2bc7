"""Stages the README's picture. Only the model is scripted. Run by scripts/screenshot."""

import asyncio
import os
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.async_api import expect

from tests.support.django_site import django_site
from tests.support.model import ScriptedModel, call
from tests.support.panel import side_panel

ADA = {"Name": "Ada Lovelace", "Email": "ada@example.com", "City": "London", "Plan": "Pro"}


async def take(folder, model):
    window = ["--window-position=0,0", "--window-size=1281,941", "--disable-infobars"]
    with django_site(folder) as site:
        async with side_panel(folder / "home", site.url("/admin/shop/customer/"), headless=False, args=window) as panel:
            await panel.add_model(model)
            model.script(call("click", target="Add customer"), call("fill_form", fields=ADA, submit="Save"))
            await panel.send("Add Ada Lovelace of London on the Pro plan, ada@example.com")
            await expect(panel.card.locator("[data-choice=approve]")).to_be_enabled()
            await panel.tab.bring_to_front()
            await asyncio.sleep(1.5)  # Until the window's own animations have ended.
            subprocess.run(["import", "-window", "root", "-strip", "docs/panel.png"], check=True)


if __name__ == "__main__":
    os.environ.update(PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring", PIE_LOCAL_SERVERS="")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary, closing(ScriptedModel()) as scripted:
        asyncio.run(take(Path(temporary), scripted))
