"""What a solver has: the text of tool results, and the public tools."""

import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pie_host import Pie

ENTRY = re.compile(
    r'\[(e\d+) (?:([a-z-]+)(?=[ \]]))?\s*(?:("(?:[^"\\]|\\.)*")|([^\]=]*))?\s*(?:=("(?:[^"\\]|\\.)*"))?([^\]]*)\]'
)


@dataclass(frozen=True)
class Control:
    ref: str
    role: str
    name: str
    value: str
    states: str


def controls_in(text: str) -> list[Control]:
    return [
        Control(ref, role or "link", json.loads(quoted) if quoted else bare.strip(), json.loads(value or '""'), states)
        for ref, role, quoted, bare, value, states in ENTRY.findall(text)
    ]


class Player:
    def __init__(self, pie: Pie, is_over: Callable[[], bool]) -> None:
        self._pie = pie
        self.is_over = is_over
        self.page = ""
        self.calls: list[str] = []

    async def do(self, tool: str, **arguments: Any) -> str:
        result = await self._pie.call(tool, **arguments)
        self.calls.append(f"{tool} {arguments}\n{result.text}")
        return result.text

    async def look(self) -> str:
        # Without the tags around it and its title line.
        self.page = "\n".join((await self.do("snapshot", scope="page")).split("\n")[2:-1])
        return self.page

    async def click(self, *targets: str) -> str:
        return "".join([await self.do("click", target=target) for target in targets])

    async def fill(self, fields: dict[str, Any], submit: str | None = "Submit") -> None:
        await self.do("fill_form", fields=fields, submit=submit)

    async def answer(self, text: object) -> None:
        await self.fill({self.all("textbox")[-1].ref: str(text)})

    def read(self, pattern: str) -> tuple[str, ...]:
        """The groups of a pattern in the last snapshot. An instruction may be there as a field's quoted name."""
        found = re.search(pattern, self.page.replace('\\"', '"'))
        if not found:
            raise LookupError(f"The page does not say {pattern!r}.")
        return found.groups()

    def word(self, pattern: str) -> str:
        return self.read(pattern)[0]

    def all(self, role: str = "", name: str | None = None) -> list[Control]:
        return [it for it in controls_in(self.page) if role in ("", it.role) and name in (None, it.name)]

    def ref(self, name: str, role: str = "") -> str:
        return self.all(role, name)[0].ref


Solver = Callable[[Player], Awaitable[None]]
SOLVERS: dict[str, Solver] = {}


def solves(tasks: str) -> Callable[[Solver], Solver]:
    def register(solver: Solver) -> Solver:
        SOLVERS.update(dict.fromkeys(tasks.split(), solver))
        return solver

    return register
