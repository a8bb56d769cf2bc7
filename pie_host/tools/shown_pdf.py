"""The PDF that a frame shows. Chrome's viewer keeps its text from extensions, so Pie reads the file itself."""

import asyncio
import base64
from weakref import WeakKeyDictionary

from pie_host.browser.page import Frame
from pie_host.protocol.errors import PieError
from pie_host.protocol.seeing import ReadPdf
from pie_host.tools.pdf import pdf_text

# Chrome's messages hold 64 MiB, and base64 adds a third.
PIECE_BYTES = 16_000_000

# The document that each frame showed, and its text or why it has none. Questions come one after another.
_last_read: WeakKeyDictionary[Frame, tuple[str, str | PieError]] = WeakKeyDictionary()


async def shown_pdf_text(frame: Frame) -> str:
    document = frame.document
    known, text = _last_read.get(frame, ("", ""))
    if known != document:
        data = await _download(frame, document)
        try:
            text = await asyncio.to_thread(pdf_text, data)
        except PieError as error:
            text = PieError(str(error))  # Without the traceback, which holds the file.
        _last_read[frame] = document, text
    if isinstance(text, PieError):
        raise PieError(str(text))
    return text


async def _download(frame: Frame, document: str) -> bytes:
    pieces: list[bytes] = []
    while not pieces or len(pieces[-1]) == PIECE_BYTES:
        request = ReadPdf(start=len(pieces) * PIECE_BYTES, length=PIECE_BYTES)
        pieces.append(base64.b64decode(await frame.call(request, document)))
    return b"".join(pieces)
