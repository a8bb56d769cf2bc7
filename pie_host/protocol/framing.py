"""Chrome's native messaging frames: a 32-bit length, then JSON."""

import struct
from collections.abc import Iterator
from typing import IO

LENGTH = struct.Struct("=I")
# Chrome closes the port when the host sends one byte more than this.
MAX_FRAME_BYTES = 1024 * 1024


def frame(payload: bytes) -> bytes:
    return LENGTH.pack(len(payload)) + payload


def read_frames(stream: IO[bytes]) -> Iterator[bytes]:
    while len(header := stream.read(LENGTH.size)) == LENGTH.size:
        (size,) = LENGTH.unpack(header)
        payload = stream.read(size)
        if len(payload) < size:
            return
        yield payload
