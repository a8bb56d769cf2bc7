"""Makes .venv from pinned versions. Standard library only, because it runs before anything is installed."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: str | Path) -> None:
    if code := subprocess.call(command, cwd=ROOT):
        sys.exit(code)


def once_per_change(source: Path, folder: Path, install: Callable[[], None]) -> None:
    stamp = folder / f".installed-{source.name}"
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Installing what {source.relative_to(ROOT)} pins…", file=sys.stderr)
        install()
        stamp.write_text(digest)


def install_python(requirements: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Pie needs Python 3.11 or newer.")
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pins = ROOT / "requirements" / requirements
    once_per_change(pins, VENV, lambda: run(PYTHON, "-m", "pip", "install", "--quiet", "-r", pins))


def install_pie() -> None:
    """Gives .venv a `pie` command that runs this checkout."""
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "--no-deps", "--editable", ROOT)
    once_per_change(ROOT / "pyproject.toml", VENV, lambda: run(*pip))


def install_system(*packages: str) -> bool:
    """False where there is no apt, or no way to be root."""
    sudo = [] if os.name == "nt" or os.geteuid() == 0 else ["sudo"]
    if not all(map(shutil.which, [*sudo, "apt-get"])):
        return False
    print(f"Installing {' '.join(packages)}…", file=sys.stderr)
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.call([*apt, "update"])
    return subprocess.call([*apt, "install", "-y", *packages], stdout=subprocess.DEVNULL) == 0


def install_browser() -> None:
    probe = [str(PYTHON), "-c", "from pie_host.browser.catalogue import find_browser; find_browser()"]
    if subprocess.call(probe, cwd=ROOT, stderr=subprocess.DEVNULL) and not install_system("chromium"):
        sys.exit("Install Chrome, Chromium, Edge or Brave, or set PIE_BROWSER to its path, and run this again.")


def install_virtual_screen() -> None:
    """Only a real window takes the browser's keyboard shortcuts and shows its menus."""
    if not all(map(shutil.which, ["Xvfb", "xdotool"])) and not install_system("xvfb", "xdotool"):
        print("The tests of shortcuts and menus need Xvfb and xdotool, and will fail.", file=sys.stderr)


def install_node_packages() -> None:
    if not shutil.which("npm") and not install_system("nodejs", "npm"):
        sys.exit("The linters and test fixtures need Node.js with npm. Install it, and run this again.")
    npm = shutil.which("npm") or "npm"
    once_per_change(ROOT / "package-lock.json", ROOT / "node_modules", lambda: run(npm, "ci", "--ignore-scripts"))
