"""The practice shop: bundled pages on a loopback port, for as long as a tour lasts."""

import html
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl

PAGES = Path(__file__).with_name("pages")
LARGEST_FORM = 10_000


class PracticeSite(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.forms: list[dict[str, str]] = []
        threading.Thread(target=self.serve_forever, args=[0.1], daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: PracticeSite

    def do_GET(self) -> None:
        self._page(self.path[1:] or "teas")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > LARGEST_FORM:
            return self.send_error(HTTPStatus.BAD_REQUEST)
        form = dict(parse_qsl(self.rfile.read(int(length)).decode("latin-1")))
        self.server.forms.append(form)
        return self._page("thanks", {key: html.escape(value) for key, value in form.items()})

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _page(self, name: str, values: dict[str, str] | None = None) -> None:
        pages = {path.stem: path for path in PAGES.glob("*.html")}
        frame = Template(pages.pop("frame").read_text(encoding="utf-8"))
        if name not in pages:
            return self.send_error(HTTPStatus.NOT_FOUND)
        content = Template(pages[name].read_text(encoding="utf-8")).safe_substitute(values or {})
        body = frame.substitute(content=content).encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        return None
