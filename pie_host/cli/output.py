"""Writing to a terminal, which would obey any control sequence that a page put in its text."""

import json
import re
import sys
from typing import TextIO

# By a task's status or an error's code. Any other failure is 1.
EXIT_CODES = {
    "done": 0,
    "rehearsed": 0,
    "invalid": 2,
    "rejected": 3,
    "discarded": 3,
    "turn_limit": 4,
    "not_running": 5,
    "no_browser": 5,
    "stopped": 130,
}
WAITING = "Waiting for your answer in Pie's side panel"
# Controls but for tab and newline, the marks that reorder text, and halves of surrogate pairs.
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out unsafe characters as JSON does, so JSON keeps its meaning."""
    return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def show(text: str, *, end: str = "\n", file: TextIO | None = None) -> None:
    """A result, on stdout."""
    print(printable(text), end=end, file=file, flush=True)


def say(text: str, *, end: str = "\n") -> None:
    """Progress or a problem, on stderr."""
    show(text, end=end, file=sys.stderr)


def show_json(value: object) -> None:
    show(json.dumps(value, ensure_ascii=False, indent=2))
