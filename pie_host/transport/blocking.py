"""One request to the running host, with neither asyncio nor pydantic, which are slow to import."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from pie_host.protocol.errors import PieError
from pie_host.transport.address import MAX_MESSAGE_BYTES, URI, dial, unreachable, within_limit


def ask_host(home: Path, method: str, params: object, on_event: Callable[[str, Any], None]) -> Any:
    request = within_limit(json.dumps({"id": 1, "method": method, "params": params}).encode())
    link, headers = dial(home)
    try:
        with connect(
            URI, sock=link, additional_headers=headers, max_size=MAX_MESSAGE_BYTES, compression=None, ping_interval=None
        ) as host:
            host.send(request, text=True)
            while "method" in (message := json.loads(host.recv())):
                on_event(message["method"], message["params"])
    except (OSError, WebSocketException) as error:
        raise unreachable(error) from None
    if "error" in message:
        raise PieError(message["error"]["message"], message["error"]["code"])
    return message["result"]
