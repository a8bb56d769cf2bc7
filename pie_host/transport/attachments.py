"""A local file in the form that it crosses the wire. Light enough for `pie call`."""

import base64
import mimetypes
from os import PathLike
from pathlib import Path

from pie_host.protocol.errors import PieError

MAX_ATTACHMENT_MB = 100


def encode_file(path: str | PathLike[str]) -> dict[str, str]:
    file = Path(path)
    try:
        if file.stat().st_size > MAX_ATTACHMENT_MB << 20:
            raise PieError(f"{file} is larger than {MAX_ATTACHMENT_MB} MB, the limit for an attachment.", "invalid")
        content = file.read_bytes()
    except OSError as error:
        raise PieError(f"Cannot read {file}: {error.strerror}.", "invalid") from None
    media_type = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
    return {"name": file.name, "media_type": media_type, "base64": base64.b64encode(content).decode()}
