"""The host's end of the native messaging port."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from pydantic_core import to_json

from pie_host.protocol.base import Json
from pie_host.protocol.framing import MAX_FRAME_BYTES, frame, read_frames
from pie_host.protocol.json_text import parse_json

log = logging.getLogger(__name__)

# A character of JSON text takes at most four bytes once it is quoted again.
CHUNK_CHARACTERS = MAX_FRAME_BYTES // 4 - 64


class NativePort:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader = reader
        self._writer = writer

    def send(self, message: Json) -> None:
        # Chrome silently drops a message that holds NaN.
        payload = to_json(message, inf_nan_mode="null")
        parts = [payload] if len(payload) <= MAX_FRAME_BYTES else _chunks(payload.decode())
        # A closed port is reported once, by the reader.
        with suppress(OSError):
            self._writer.write(b"".join(map(frame, parts)))
            self._writer.flush()

    async def listen(self, receive: Callable[[Json], None]) -> None:
        """Deliver messages until the browser closes the port."""
        loop = asyncio.get_running_loop()
        closed = asyncio.Event()

        # A thread, because asyncio cannot read standard input on Windows.
        def read() -> None:
            with suppress(RuntimeError):  # The loop may be gone first.
                with suppress(OSError):
                    for payload in read_frames(self._reader):
                        try:
                            loop.call_soon_threadsafe(receive, parse_json(payload))
                        except ValueError as error:
                            log.error("Dropped a message from the browser: %s", error)
                loop.call_soon_threadsafe(closed.set)

        threading.Thread(target=read, daemon=True).start()
        await closed.wait()


def _chunks(text: str) -> list[bytes]:
    return [
        to_json({"chunk": text[at : at + CHUNK_CHARACTERS], "last": at + CHUNK_CHARACTERS >= len(text)})
        for at in range(0, len(text), CHUNK_CHARACTERS)
    ]
