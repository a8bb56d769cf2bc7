"""Starting a browser with the extension loaded."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from pie_host.browser.registration import register, write_launcher
from pie_host.protocol.errors import PieError
from pie_host.protocol.paths import bundled


def find_browser() -> str:
    for name in filter(None, [os.environ.get("PIE_BROWSER"), "chromium", "chromium-browser"]):
        if path := shutil.which(name):
            return path
    raise PieError("No browser was found. Install Chromium, or name one with PIE_BROWSER.", "no_browser")


def launch_browser(
    home: Path, profile: Path, *, headless: bool, extra_args: Sequence[str], env: Mapping[str, str]
) -> "subprocess.Popen[bytes]":
    register(profile, write_launcher(profile, home))
    args = [
        f"--user-data-dir={profile}",
        f"--load-extension={bundled('extension')}",
        "--no-first-run",
        "--no-default-browser-check",
    ]
    if headless:
        args += ["--headless", "--window-size=1280,939"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        args.append("--no-sandbox")
    with (profile / "browser.log").open("wb") as log:
        return subprocess.Popen(
            [find_browser(), *args, *extra_args, "about:blank"],
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
