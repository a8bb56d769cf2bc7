"""A support inbox with a Quill editor. It marks what is opened as read, and saves drafts by itself."""

import json
import subprocess
from functools import partial
from pathlib import Path

from tests.support.shell import ROOT
from tests.support.web import Reply

PEOPLE = ["Ada", "Bo", "Chen", "Dara", "Eli", "Femi", "Gus", "Hana", "Ivo", "Jun"]
PAGE = """<!doctype html><title>Inbox | Deskly</title><link rel=stylesheet href=/helpdesk.css>
<style>body{font:15px sans-serif;display:grid;grid-template-columns:260px 1fr}#editor{height:160px}</style>
<nav aria-label=Tickets><h1>Open tickets</h1><ul id=queue></ul></nav>
<main id=ticket hidden><h2 id=subject></h2><p id=thread></p><div id=editor></div>
<button id=send>Send</button> <span id=saved role=status></span></main><script src=/helpdesk.js></script>"""


class Helpdesk:
    def __init__(self, web, folder):
        self.sent = []
        self.tickets = [
            {"id": 7001 + n, "from": name, "subject": f"Order {510 + n} is late", "unread": True, "draft": None}
            | {"message": f"I ordered on {n + 1} December and nothing has come. Where is it?"}
            for n, name in enumerate(PEOPLE)
        ]
        source = Path(__file__).with_suffix(".js")
        bundle = [ROOT / "node_modules/.bin/esbuild", source, "--bundle", "--log-level=error", f"--outdir={folder}"]
        subprocess.run(bundle, check=True)
        for name, kind in [("helpdesk.js", "text/javascript; charset=utf-8"), ("helpdesk.css", "text/css")]:
            web.add(f"/{name}", Reply((folder / name).read_bytes(), type=kind))
        self.url = web.add("/inbox", PAGE, "desk.test")
        web.add("/api/tickets", lambda hit: json.dumps(self.tickets))
        for ticket in self.tickets:
            for part in ("", "/read", "/draft", "/replies"):
                web.add(f"/api/tickets/{ticket['id']}{part}", partial(self._api, ticket, part))

    def _api(self, ticket, part, hit):
        match part:
            case "/read":
                ticket["unread"] = False
            case "/draft":
                ticket["draft"] = hit.json
            case "/replies":
                self.sent.append(hit.json)
        return json.dumps(ticket)
