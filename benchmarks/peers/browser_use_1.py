"""Runs in browser-use 1.0's own environment: its page reader alone, uncut, with no daemon and no settling wait."""

import itertools
import json
import sys
import threading
from typing import Any

from browser_use.ax import AxHelpers
from websockets.sync.client import connect

socket = connect(sys.argv[1], max_size=None, proxy=None, compression=None, ping_interval=None)
ids, turn = itertools.count(1), threading.Lock()


def cdp(method: str, _session: str | None = None, **params: Any) -> Any:
    with turn:
        socket.send(json.dumps({"id": next(ids), "method": method, "params": params}))
        while "id" not in (reply := json.loads(socket.recv())):
            pass
    return reply["result"]


class Reader(AxHelpers):  # type: ignore[misc]
    def _watch(self) -> None:
        pass

    def settle(self, **_limits: float) -> dict[str, Any]:
        return {"pending": None}


reader = Reader(cdp, log=lambda _text: None)
for _request in sys.stdin:
    print(json.dumps(reader.state(max=sys.maxsize)), flush=True)
