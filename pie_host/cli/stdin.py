"""Text that was piped to a command, or typed after it."""

import re
import sys

from pie_host.protocol.errors import PieError

MOST_MEGABYTES = 40


def typed_text(argument: str) -> str:
    """With -, standard input."""
    if re.search("[\udc80-\udcff]", argument):
        raise PieError("What you typed is not UTF-8 text. Set your terminal to UTF-8.", "invalid")
    return piped_text() if argument == "-" else argument


def piped_text() -> str:
    if len(data := sys.stdin.buffer.read((MOST_MEGABYTES << 20) + 1)) > MOST_MEGABYTES << 20:
        raise PieError(f"Standard input holds over {MOST_MEGABYTES} MB. Send less.", "invalid")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise PieError(
            "Standard input is not UTF-8 text. Convert it, or pass a file with --attach.", "invalid"
        ) from None
