"""The pages: real ones from packages, and small ones to act on."""

import mimetypes
import sys
import time
from pathlib import Path

from benchmarks.peers.install import NODE_MODULES
from tests.support.web import Hit, Reply, Web

# From Debian's python3-doc and debian-reference-zh-cn, and npm's admin-lte.
SITES = {
    "python": Path("/usr/share/doc/python3/html"),
    "debian": Path("/usr/share/debian-reference"),
    "admin": NODE_MODULES / "admin-lte/dist",
}
REAL_PAGES = [
    "python/index.html",
    "python/library/index.html",
    "python/tutorial/classes.html",
    "python/library/functions.html",
    "python/library/stdtypes.html",
    "debian/pr01.zh-cn.html",
    "debian/ch03.zh-cn.html",
    "admin/index.html",
    "admin/index2.html",
    "admin/forms/elements.html",
    "admin/tables/simple.html",
    "admin/widgets/cards.html",
]
DELAY_MS = 300
# Each result carries the time at which it appeared.
SHOW = "<p id=out></p><script>const show = (text = '') => out.textContent = `Result at ${Date.now()} ${text}`</script>"
CLICKS = {
    "click": "show()",
    "fetch": "fetch('/slow').then((reply) => reply.text()).then(show)",
    "timer": f"setTimeout(show, {DELAY_MS})",
}
FIELDS = {
    "Given name": "Ada",
    "Family name": "Lovelace",
    "Company": "Engines",
    "Street": "12 Square",
    "Town": "London",
    "Postcode": "SW1",
    "Job title": "Analyst",
    "Remarks": "None",
}
CHOICE = ("Country", "Norway")
FORM = (
    "<form onsubmit=\"event.preventDefault(); show([...new FormData(this).values()].join('/'))\">"
    + "".join(f"<p><label for=f{n}>{label}</label> <input id=f{n} name=f{n}>" for n, label in enumerate(FIELDS))
    + "<p><label for=c>Country</label> <select id=c name=c><option>Chile<option>Norway</select>"
    + "<p><button>Proceed</button></form>"
)
FORM_RESULT = "/".join([*FIELDS.values(), CHOICE[1]])


class Site(Web):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        if missing := [page for page in REAL_PAGES if not _file(page).is_file()]:
            sys.exit(f"Install Debian's python3-doc and debian-reference-zh-cn. Missing: {', '.join(missing)}")
        self.add("/slow", lambda _hit: time.sleep(DELAY_MS / 1000) or "")
        self.add("/size", "<p id=p></p><script>p.append(`Window ${innerWidth} by ${innerHeight}`)</script>")
        self.add("/form", f"<!doctype html><title>Form</title>{FORM}{SHOW}")
        for case, handler in CLICKS.items():
            self.add(
                f"/{case}", f'<!doctype html><title>Button</title><button onclick="{handler}">Proceed</button>{SHOW}'
            )

    def url(self, page: str) -> str:
        return f"{self.origin('127.0.0.1')}/{page}"

    def reply_to(self, hit: Hit) -> Reply:
        if hit.path.split("/")[1] in SITES and ".." not in hit.path and (file := _file(hit.path[1:])).is_file():
            return Reply(file.read_bytes(), type=mimetypes.guess_type(file)[0] or "application/octet-stream")
        return super().reply_to(hit)


def _file(page: str) -> Path:
    site, _, path = page.partition("/")
    return SITES[site] / path
