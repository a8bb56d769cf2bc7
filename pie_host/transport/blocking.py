"""One request to the running host, for `pie call`, which scripts run many times.

Importing asyncio, pydantic or websockets would take longer than all the rest of the command. So this speaks the
little of RFC 6455 that Pie's own server uses: whole text frames, with no extensions and no pings.
"""

import json
from collections.abc import Callable
from io import BufferedReader
from pathlib import Path
from typing import Any

from pie_host.protocol.errors import PieError
from pie_host.transport.address import dial, unreachable, within_limit

UPGRADE = {
    "Host": "localhost",
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    # The key and the mask guard against caching proxies, and there is none on a local socket.
    "Sec-WebSocket-Key": "A" * 22 + "==",
}
NO_MASK = bytes(4)
WHOLE_TEXT, MASKED = 0x81, 0x80
# A length byte with one of these values is followed by the real length.
TWO_BYTES, EIGHT_BYTES = 126, 127


def ask_host(home: Path, method: str, params: object, on_event: Callable[[str, Any], None]) -> Any:
    payload = within_limit(json.dumps({"id": 1, "method": method, "params": params}).encode())
    link, headers = dial(home)
    lines = ["GET / HTTP/1.1", *(f"{name}: {value}" for name, value in (UPGRADE | headers).items()), "", ""]
    try:
        with link, link.makefile("rb") as host:
            link.sendall("\r\n".join(lines).encode())
            if b" 101 " not in (status := host.readline()):
                raise ConnectionError(status.decode(errors="replace").strip() or "it hung up")
            while host.readline().strip():
                pass
            link.sendall(_header(len(payload)) + NO_MASK + payload)
            while "method" in (message := _receive(host)):
                on_event(message["method"], message["params"])
    except OSError as error:
        raise unreachable(error) from None
    if "error" in message:
        raise PieError(message["error"]["message"], message["error"]["code"])
    return message["result"]


def _header(size: int) -> bytes:
    if size < TWO_BYTES:
        return bytes([WHOLE_TEXT, MASKED | size])
    code, width = (TWO_BYTES, 2) if size < 1 << 16 else (EIGHT_BYTES, 8)
    return bytes([WHOLE_TEXT, MASKED | code]) + size.to_bytes(width)


def _receive(host: BufferedReader) -> Any:
    def take(count: int) -> bytes:
        if len(data := host.read(count)) < count:
            raise ConnectionError("it hung up")
        return data

    kind, size = take(2)
    if kind != WHOLE_TEXT:
        raise ConnectionError("it hung up")
    if size in (TWO_BYTES, EIGHT_BYTES):
        size = int.from_bytes(take(2 if size == TWO_BYTES else 8))
    return json.loads(take(size))
