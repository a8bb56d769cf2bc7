"""Reading how to reach a server, from the JSON that other MCP clients use or from a form."""

import json
import os
import re
import shlex
from pathlib import PurePath
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import AliasChoices, ConfigDict, Field, ValidationError, model_validator

from pie_host.protocol.base import Wire
from pie_host.protocol.errors import PieError
from pie_host.protocol.mcp import McpTransport

MAX_CONFIG_CHARACTERS = 1_000_000
LONGEST_NAME = 24
SHORTEST_SECRET = 6
EXAMPLE = '{"mcpServers": {"time": {"command": "uvx", "args": ["mcp-server-time"]}}}'
# A string, which is kept, or what pages and editors put around JSON: a code fence, a comment, a last comma.
STRING_OR_CLUTTER = re.compile(r'("(?:[^"\\\n]|\\.)*")|```\w*|//.*|,(?=(?:\s|//.*\n)*[\]}])')
VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")


class Launch(Wire):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    type: str = Field(default="", validation_alias=AliasChoices("type", "transport"))
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str = Field(default="", validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    headers: dict[str, str] = {}
    disabled: bool = False

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError('it needs either "command" or "url"')
        if self.url and not (self.url.startswith(("http://", "https://")) and urlsplit(self.url).hostname):
            raise ValueError("its address must be a whole http or https one")
        for name, value in self.headers.items():
            if not (f"{name}{value}".isascii() and f"{name}{value}".isprintable()):
                raise ValueError(f"its header {name} holds a character that a header cannot")
        return self

    @property
    def transport(self) -> McpTransport:
        if self.command:
            return "stdio"
        kind = self.type.lower() or urlsplit(self.url).path.rstrip("/").rpartition("/")[2]
        return "sse" if kind == "sse" else "http"

    @property
    def label(self) -> str:
        return PurePath(self.command).name or urlsplit(self.url).netloc.rpartition("@")[2]

    def expanded(self) -> "Launch":
        """With each ${NAME} replaced from the environment."""

        def value_of(found: re.Match[str]) -> str:
            if (value := os.environ.get(found[1], found[2])) is None:
                raise PieError(f"The variable {found[1]} is not set where Pie runs. Put its value in its place.")
            return value

        def expand(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: expand(inner) for key, inner in value.items()}
            if isinstance(value, list):
                return [expand(inner) for inner in value]
            return VARIABLE.sub(value_of, value) if isinstance(value, str) else value

        return self.model_copy(update=expand(self.model_dump()))

    def masked(self, text: str) -> str:
        values = [*self.env.values(), *self.headers.values(), *self.args, self.url]
        for secret in sorted({*values, *" ".join(self.headers.values()).split()}, key=len, reverse=True):
            if len(secret) >= SHORTEST_SECRET:
                text = text.replace(secret, "…")
        return text


def from_json(text: str) -> dict[str, Launch]:
    if len(text) > MAX_CONFIG_CHARACTERS:
        raise PieError("That is over a million characters. Paste only the mcpServers part.", "invalid")
    try:
        plain = STRING_OR_CLUTTER.sub(r"\1", text.replace("\xa0", " ").removeprefix("\ufeff"))
        # People often copy just the entry, without the braces around it.
        config = json.loads(f"{{{plain.rstrip().removesuffix(',')}}}" if plain.lstrip()[:1] == '"' else plain)
    except json.JSONDecodeError as error:
        raise PieError(f"That is not JSON: {error.msg} on line {error.lineno}.", "invalid") from None
    servers = config.get("mcpServers", config.get("servers", config)) if isinstance(config, dict) else None
    if not isinstance(servers, dict) or not servers or not all(isinstance(one, dict) for one in servers.values()):
        raise PieError(f"That names no server. It should look like {EXAMPLE}", "invalid")
    return _launches(servers)


def from_form(name: str, address: str, secrets: str) -> dict[str, Launch]:
    pairs = [re.split(r"\s*[:=]\s*", line.strip(), maxsplit=1) for line in secrets.splitlines() if line.strip()]
    if any(len(pair) != 2 for pair in pairs):
        raise PieError("Write each secret on its own line, as Name: value.", "invalid")
    if re.match(r"\s*\w+://", address):
        return _launches({name: {"url": address, "headers": dict(pairs)}})
    try:
        command, *args = shlex.split(address.replace("\\", "\\\\") if os.name == "nt" else address) or [""]
    except ValueError:
        raise PieError("The command has a quote that is never closed.", "invalid") from None
    return _launches({name: {"command": command, "args": args, "env": dict(pairs)}})


def _launches(servers: dict[str, Any]) -> dict[str, Launch]:
    launches = {}
    for given, entry in servers.items():
        # It starts each tool's name, which providers limit to these characters.
        name = re.sub(r"[^A-Za-z0-9]+", "_", given.rpartition("/")[2])[:LONGEST_NAME].strip("_")
        if not name or name in launches:
            raise PieError(f'Give the server "{given}" a name of its own, in Latin letters.', "invalid")
        try:
            launches[name] = Launch.model_validate(entry)
        except ValidationError as error:
            first = error.errors()[0]
            problem = "".join(f"{part}: " for part in first["loc"]) + first["msg"].removeprefix("Value error, ")
            raise PieError(f"The server {given} cannot be added: {problem}.", "invalid") from None
    return launches
