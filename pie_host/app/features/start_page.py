"""The first page of a browser that `pie start` opened. It loads once the shim is in place."""

import os
from contextlib import suppress

from pie_host.app.feature import Feature
from pie_host.browser.link import Browser
from pie_host.browser.registration import EXTENSION_ID
from pie_host.protocol.browser import GetTab, LoadUrl
from pie_host.protocol.errors import PieError
from pie_host.protocol.paths import START_URL_VARIABLE

WELCOME = f"chrome-extension://{EXTENSION_ID}/welcome/index.html"


class StartPage(Feature):
    # After those that set the shim up.
    order = 90

    async def connected(self, browser: Browser) -> None:
        if (wanted := os.environ.get(START_URL_VARIABLE)) is None:
            return
        with suppress(PieError):  # The user may have closed the window already.
            tab = await browser.call(GetTab())
            # A host that was restarted finds the user somewhere else.
            if tab.url == "about:blank":
                await browser.call(LoadUrl(tab=tab.id, url=(await browser.typed_url(wanted or WELCOME)).href))
