"""Where running hosts are. Light enough for `pie call`.

A host advertises its address in <home>/run/<pid>.json, which only its user can read.
"""

import json
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

from pie_host.protocol.errors import PieError
from pie_host.protocol.version import VERSION

# The session that every `pie call` shares.
SHELL_SESSION = "shell"
MAX_MESSAGE_BYTES = 256 << 20
# Only the path and the headers matter, as the socket is already connected.
URI = "ws://localhost/"
CONNECT_SECONDS = 5


def dial(home: Path) -> tuple[socket.socket, dict[str, str]]:
    """A socket to the host that started last, and the headers that it wants."""
    for advert in sorted(home.glob("run/*.json"), key=_written, reverse=True):
        try:
            address = json.loads(advert.read_text())
            link = _connect(address)
        except (ConnectionRefusedError, FileNotFoundError, ValueError):
            advert.unlink(missing_ok=True)  # Left by a host that was killed, or emptied by a power cut.
        except OSError as error:
            raise unreachable(error) from None
        else:
            if address["version"] != VERSION:
                link.close()
                raise PieError(
                    f"The running Pie is version {address['version']}, and this one is {VERSION}."
                    " Run `pie install`, then reload Pie in chrome://extensions or restart the browser.",
                    "mismatch",
                )
            return link, {"Authorization": address["token"]}
    raise PieError("No browser with Pie is running. Open one with `pie start`.", "not_running")


def unreachable(cause: object) -> PieError:
    return PieError(f"The running Pie cannot be reached ({cause}). `pie doctor` checks it.", "disconnected")


def within_limit(payload: bytes) -> bytes:
    """The other end would only hang up."""
    if len(payload) > MAX_MESSAGE_BYTES:
        raise PieError(f"That is over {MAX_MESSAGE_BYTES >> 20} MB, the limit for one message. Send less.", "invalid")
    return payload


def _written(advert: Path) -> float:
    with suppress(FileNotFoundError):
        return advert.stat().st_mtime
    return 0


def _connect(address: dict[str, Any]) -> socket.socket:
    link = socket.socket(socket.AF_UNIX if "path" in address else socket.AF_INET)
    link.settimeout(CONNECT_SECONDS)
    try:
        link.connect(address.get("path") or ("127.0.0.1", address["port"]))
    except OSError:
        link.close()
        raise
    link.settimeout(None)
    return link
