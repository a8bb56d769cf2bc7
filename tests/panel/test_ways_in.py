"""The shortcuts and "Ask Pie", with real keys and clicks in a browser on a screen of its own. Needs Xvfb and xdotool."""

import os
import subprocess
import sys
import threading

import pytest
from playwright.async_api import expect

from tests.support.desktop import desktop, eventually
from tests.support.panel import Panel

pytestmark = pytest.mark.skipif(not sys.platform.startswith("linux"), reason="Xvfb is Linux's")
WORDS = "<body style='margin: 0; font-size: 60px'><p style='height: 100vh; margin: 0'>Refunds take thirty days"


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


async def test_the_shortcuts_and_ask_pie(home, web, model, display):
    def user(*words):
        return subprocess.check_output(["xdotool", *words], env={**os.environ, "DISPLAY": display}, text=True)

    def windows():
        return user("search", "--onlyvisible", "--name", ".*").split()

    async def focus_the_page():
        await tab.evaluate("window.clicked = false; onclick = () => (clicked = true)")
        await eventually(lambda: user("mousemove", "200", "600", "click", "1") or tab.evaluate("clicked"))

    window = ["--ozone-platform=x11", "--window-position=0,0", "--window-size=1280,900", "--accept-lang=en-US"]
    async with desktop(home, headless=False, args=window, env={"DISPLAY": display, "LANGUAGE": "en"}) as browser:
        tab = await browser.open(web.page(WORDS))
        await focus_the_page()
        user("key", "alt+shift+e")
        panel = Panel(await browser.find_panel(), browser)
        await panel.add_model(model)
        release = threading.Event()
        model.script(lambda _: release.wait(60) and "Never shown.")
        await panel.send("Take your time")
        await eventually(lambda: model.requests)

        await focus_the_page()
        user("key", "alt+shift+s")
        await expect(panel.page.locator(".blocks > .notice")).to_contain_text("Stopped.")
        release.set()
        user("key", "alt+shift+k")
        await expect(panel.page.locator(".greeting")).to_be_visible()
        user("key", "alt+shift+e")
        await eventually(browser.is_panel_closed)

        await focus_the_page()
        await tab.evaluate("getSelection().selectAllChildren(document.body)")
        before = windows()
        user("mousemove", "80", str(await tab.evaluate("outerHeight - innerHeight + 30")), "click", "3")
        await eventually(lambda: windows() != before)
        # An extension's item stands just above the last, Inspect.
        user("key", "Up", "Up", "Return")
        panel = Panel(await browser.find_panel(), browser)
        await expect(panel.page.locator(".file-chips")).to_have_text("Refunds take thirty days")
        model.script("A month.")
        await panel.send("How long?")
        assert await panel.answer() == "A month."
        assert "Selected text.txt\\nRefunds take thirty days" in str(model.requests[-1])
