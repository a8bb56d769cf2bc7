"""A server built with the official SDK. Run it with a transport's name; over HTTP it first prints its port."""

import asyncio
import os
import socket
import sys

import uvicorn
from mcp.server.mcpserver import Image, MCPServer
from mcp.types import ToolAnnotations
from starlette.responses import Response

TOKEN = "Bearer open-sesame"
server = MCPServer("notes", log_level="ERROR")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def echo(text: str) -> str:
    """Say it back."""
    return text


@server.tool()
def pid() -> int:
    return os.getpid()


@server.tool()
def token() -> str:
    return os.environ.get("NOTES_TOKEN", "")


@server.tool()
def lines(count: int) -> str:
    return "\n".join(f"line {number}" for number in range(count))


@server.tool(structured_output=False)
def filler(size: int) -> str:
    return "x" * size


@server.tool()
def picture(side: int = 1) -> Image:
    import io

    import PIL.Image

    PIL.Image.new("RGB", (side, side)).save(content := io.BytesIO(), "PNG", compress_level=0)
    return Image(data=content.getvalue(), format="png")


@server.tool()
async def hang() -> None:
    await asyncio.Event().wait()


@server.tool()
def crash() -> None:
    os._exit(1)


def serve_http(transport, port):
    app = server.sse_app() if transport == "sse" else server.streamable_http_app(json_response=transport == "json")

    async def with_token(scope, receive, send):
        allowed = scope["type"] != "http" or (b"authorization", TOKEN.encode()) in scope["headers"]
        await (app if allowed else Response(status_code=401))(scope, receive, send)

    listener = socket.create_server(("127.0.0.1", port))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(with_token, log_level="critical")).run([listener])


if __name__ == "__main__":
    if sys.argv[1] == "stdio":
        server.run()
    else:
        serve_http(sys.argv[1], int(sys.argv[2]))
