"""Requests, answers and events between two parties, over any channel that carries JSON objects."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from pie_host.protocol.base import Json, R, Request, Wire
from pie_host.protocol.errors import PieError

log = logging.getLogger(__name__)

Answerer = Callable[[str, Json], Awaitable[object]]
Listener = Callable[[str, Json], None]


@cache
def _result_adapter(kind: type[Request[Any]]) -> TypeAdapter[Any]:
    return TypeAdapter(kind.result_type())


async def _refuse(method: str, _params: Json) -> object:
    raise PieError(f"{method} is not answered here.", "unknown_method")


class Peer:
    def __init__(self, send: Callable[[Json], None], name: str) -> None:
        """`name` is what errors call the other party."""
        self.on_request: Answerer = _refuse
        self.on_event: Listener = lambda _method, _params: None
        self.closed = asyncio.Event()
        self._send = send
        self._name = name
        self._ids = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self._answering: dict[int, asyncio.Task[None]] = {}

    async def call(self, request: Request[R]) -> R:
        if self.closed.is_set():
            raise self.disconnected()
        number = next(self._ids)
        answer = self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            self._send({"id": number, **_encode(request)})
            result: R = _result_adapter(type(request)).validate_python(await answer)
            return result
        except asyncio.CancelledError:
            self._send({"cancel": number})
            raise
        finally:
            del self._waiting[number]

    def emit(self, event: Wire) -> None:
        if not self.closed.is_set():
            self._send(_encode(event))

    def receive(self, message: Json) -> None:
        if "cancel" in message:
            if task := self._answering.get(message["cancel"]):
                task.cancel()
        elif "id" not in message:
            self.on_event(message["method"], message.get("params", {}))
        elif "method" in message:
            self._answering[message["id"]] = asyncio.create_task(self._answer(message))
        elif (answer := self._waiting.get(message["id"])) and not answer.done():
            if error := message.get("error"):
                answer.set_exception(PieError(error["message"], error["code"]))
            else:
                answer.set_result(message.get("result"))

    def close(self) -> None:
        self.closed.set()
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(self.disconnected())
        for task in self._answering.values():
            task.cancel()

    def disconnected(self) -> PieError:
        return PieError(f"The connection to {self._name} closed.", "disconnected")

    async def _answer(self, message: Json) -> None:
        reply: Json = {"id": message["id"]}
        try:
            reply["result"] = to_jsonable_python(await self.on_request(message["method"], message["params"]))
        except PieError as error:
            reply["error"] = {"code": error.code, "message": str(error)}
        except Exception as error:
            log.exception("%s failed", message["method"])
            reply["error"] = {"code": "internal", "message": f"{message['method']} failed: {error}"}
        finally:
            del self._answering[message["id"]]
        self._send(reply)


def _encode(message: Wire) -> Json:
    return {"method": type(message).__name__, "params": message.model_dump(mode="json")}


def joined_peers() -> tuple[Peer, Peer]:
    """A client's and a host's end of a channel inside one process."""
    soon = asyncio.get_running_loop().call_soon

    def to_host(message: Json) -> None:
        soon(host.receive, message)

    def to_client(message: Json) -> None:
        soon(client.receive, message)

    client, host = Peer(to_host, "Pie"), Peer(to_client, "the client")
    return client, host
