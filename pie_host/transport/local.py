"""Websockets between a running host and the user's other programs."""

import asyncio
import json
import os
import secrets
import socket
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from pydantic_core import to_json
from websockets.asyncio.client import connect
from websockets.asyncio.connection import Connection
from websockets.asyncio.server import ServerConnection, serve, unix_serve
from websockets.exceptions import ConnectionClosed, InvalidHandshake
from websockets.http11 import Request, Response

from pie_host.protocol.base import Json
from pie_host.protocol.json_text import parse_json
from pie_host.protocol.paths import private_folder
from pie_host.protocol.version import VERSION
from pie_host.transport.address import MAX_MESSAGE_BYTES, URI, dial, unreachable, within_limit
from pie_host.transport.peer import Peer

SOCKET_OPTIONS: dict[str, Any] = {"max_size": MAX_MESSAGE_BYTES, "compression": None, "ping_interval": None}


@asynccontextmanager
async def _peer_on(connection: Connection, name: str) -> AsyncIterator[Peer]:
    outbox: asyncio.Queue[bytes] = asyncio.Queue()
    peer = Peer(lambda message: outbox.put_nowait(within_limit(to_json(message, inf_nan_mode="null"))), name)

    async def write() -> None:
        with suppress(ConnectionClosed):
            while True:
                await connection.send(await outbox.get(), text=True)

    async def read() -> None:
        try:
            with suppress(ConnectionClosed, ValueError):
                async for text in connection:
                    peer.receive(parse_json(text))
        finally:
            peer.close()

    pumps = [asyncio.create_task(write()), asyncio.create_task(read())]
    try:
        yield peer
    finally:
        for pump in pumps:
            pump.cancel()


@asynccontextmanager
async def serve_local(home: Path, admit: Callable[[Peer], object]) -> AsyncIterator[None]:
    token = secrets.token_hex(16)

    def check(connection: ServerConnection, request: Request) -> Response | None:
        # Every web page sends an Origin.
        offered = request.headers.get("Authorization", "").encode()
        if "Origin" in request.headers or not secrets.compare_digest(offered, token.encode()):
            return connection.respond(HTTPStatus.FORBIDDEN, "Only the user's own programs may connect.\n")
        return None

    async def handle(connection: ServerConnection) -> None:
        async with _peer_on(connection, "the client") as peer:
            admit(peer)
            await peer.closed.wait()

    async with AsyncExitStack() as stack:
        address: Json = {"token": token, "version": VERSION}
        if hasattr(socket, "AF_UNIX"):
            # Not under the home folder, whose path may be too long for a socket.
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="pie-"))
            address["path"] = str(Path(folder, "host.sock"))
            await stack.enter_async_context(
                unix_serve(handle, address["path"], process_request=check, **SOCKET_OPTIONS)
            )
        else:
            server = await stack.enter_async_context(
                serve(handle, "127.0.0.1", 0, process_request=check, **SOCKET_OPTIONS)
            )
            address["port"] = next(iter(server.sockets)).getsockname()[1]
        advert = private_folder(home / "run") / f"{os.getpid()}.json"
        draft = advert.with_suffix(".new")
        draft.touch(0o600)
        draft.write_text(json.dumps(address))
        draft.replace(advert)
        stack.callback(advert.unlink, missing_ok=True)
        yield


@asynccontextmanager
async def connect_local(home: Path) -> AsyncIterator[Peer]:
    """Connect to the host that started last."""
    link, headers = dial(home)
    try:
        connection = await connect(URI, sock=link, additional_headers=headers, **SOCKET_OPTIONS)
    except (OSError, InvalidHandshake) as error:
        raise unreachable(error) from None
    async with connection, _peer_on(connection, "Pie") as peer:
        yield peer
