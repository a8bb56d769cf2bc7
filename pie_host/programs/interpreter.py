"""What the sandbox and full Python have in common."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any, Protocol

from pie_host.programs.source import Source
from pie_host.protocol.base import Json
from pie_host.protocol.errors import PieError

MAX_PRINTED = 20_000


@dataclass(frozen=True)
class CallOut:
    """A script's call to one of the functions that Pie gives it."""

    name: str
    args: tuple[Any, ...]
    kwargs: Json
    line: int


# A `PieError` that it raises becomes a RuntimeError in the script. Anything else ends the script.
Answerer = Callable[[CallOut], Awaitable[Any]]


class ScriptError(PieError):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(f"The script stopped{f' at line {line}' if line else ''}: {message}", "script")
        self.reason = message
        self.line = line


class Printed:
    """What a script printed, up to a limit."""

    def __init__(self) -> None:
        self._kept = ""
        self._dropped = 0

    def add(self, text: str) -> None:
        room = MAX_PRINTED - len(self._kept)
        self._kept += text[:room]
        self._dropped += len(text[room:])

    def __str__(self) -> str:
        cut = f"\n({self._dropped:,} more characters were left out. Print less, or use save_file.)"
        return self._kept.rstrip() + (cut if self._dropped else "")


class Interpreter(Protocol):
    async def run(
        self, source: Source, inputs: Json, functions: Collection[str], answer: Answerer, printed: Printed
    ) -> Any:
        """Returns the value of the last expression. `inputs` become globals, and hold `params`."""

    async def aclose(self) -> None: ...
