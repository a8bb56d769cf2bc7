"""How a part of Pie plugs into the host."""

import importlib
import pkgutil
from collections.abc import Awaitable, Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, get_type_hints

from pie_host.agent.gate import Gate
from pie_host.agent.task import Task
from pie_host.app.client import Client
from pie_host.browser.link import Browser
from pie_host.protocol.base import HostRequest, R
from pie_host.protocol.tasks import Outcome, Suggest, Suggestion
from pie_host.tools.registry import Tool

if TYPE_CHECKING:
    from pie_host.app.host import Host

Q = TypeVar("Q", bound=HostRequest[Any])
F = TypeVar("F", bound="Feature")
Handler = Callable[[F, Client, Q], Awaitable[R]]


def handles(method: Handler[F, Q, R]) -> Handler[F, Q, R]:
    """Marks `async def name(self, client, request: SomeRequest)` as the answer to that request."""
    method.request_type = get_type_hints(method)["request"]  # type: ignore[attr-defined]
    return method


class Feature:
    """One per host. `__init__` and the module's imports must stay cheap: they delay the panel."""

    # Hooks run in this order, lowest first.
    order: ClassVar[int] = 50

    def __init__(self, host: "Host") -> None:
        self.host = host

    async def connected(self, browser: Browser) -> None:
        """The extension has said hello."""

    async def tools(self) -> Iterable[Tool]:
        """Tools beyond the built-in ones."""
        return ()

    async def equip(self, gate: Gate) -> None:
        """Called for every new gate: each task's, and each session of direct calls."""

    async def prepare(self, task: Task) -> None:
        """Called before a task runs. A `PieError` fails the task."""

    async def finish(self, task: Task, outcome: Outcome) -> None:
        """Called after a task, however it ended, and before clients hear of it."""

    async def suggest(self, request: Suggest) -> list[Suggestion]:
        return []

    async def close(self) -> None:
        pass


def feature_classes() -> list[type[Feature]]:
    package = importlib.import_module("pie_host.app.features")
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
    return sorted(Feature.__subclasses__(), key=lambda kind: (kind.order, kind.__name__))
