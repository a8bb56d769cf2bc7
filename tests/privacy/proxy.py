"""A proxy that notes where the browser wants to go, and passes on only what is for the test's own site."""

import socket
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class RecordingProxy:
    def __init__(self, web):
        # The host of each request or tunnel that was asked for.
        self.hosts = []
        proxy = self

        class Handler(StreamRequestHandler):
            def handle(self):
                with suppress(ConnectionError):
                    if head := list(iter(lambda: self.rfile.readline().strip(), b"")):
                        self.answer(head)

            def answer(self, head):
                method, target, _ = head[0].decode().split()
                proxy.hosts.append(urlsplit(f"//{target}" if method == "CONNECT" else target).hostname)
                if not target.startswith(f"{web.origin()}/"):
                    self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
                    return
                lengths = (int(line.split(b":")[1]) for line in head if line.lower().startswith(b"content-length"))
                with socket.create_connection(("127.0.0.1", web.port)) as site:
                    site.sendall(b"\r\n".join([*head, b"Connection: close", b"", self.rfile.read(next(lengths, 0))]))
                    self.wfile.write(site.makefile("rb").read().replace(b"\r\n", b"\r\nConnection: close\r\n", 1))

        self._server = ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self._server.daemon_threads = True
        # Chromium would otherwise reach loopback without it.
        self.args = [f"--proxy-server=127.0.0.1:{self._server.server_address[1]}", "--proxy-bypass-list=<-loopback>"]
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
