"""`pie call`. Scripts run it many times, so it imports none of asyncio, pydantic and typer."""

import base64
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pie_host.cli.output import WAITING, say, show, show_json
from pie_host.cli.stdin import typed_text
from pie_host.protocol.errors import PieError
from pie_host.protocol.paths import pie_home
from pie_host.transport.address import SHELL_SESSION
from pie_host.transport.blocking import ask_host


def make_call(
    tool: str,
    arguments: str,
    *,
    as_json: bool,
    attach: Sequence[Path] = (),
    save_as: str | None = None,
    image: Path | None = None,
) -> int:
    """Returns the exit code."""
    try:
        request = {"session": SHELL_SESSION, "name": tool, "arguments": _parse(arguments), "save_as": save_as}
        if attach:
            from pie_host.transport.attachments import encode_file

            request["attachments"] = [encode_file(path) for path in attach]
        result = ask_host(pie_home(), "CallTool", request, _on_event)
    except PieError as error:
        if as_json:
            show_json({"ok": False, "text": f"Error: {error}", "images": [], "data": None})
        raise
    if as_json:
        show_json(result)
    else:
        show(result["text"])
    if image and result["ok"]:
        _write_image(result["images"], image)
    elif result["images"] and not as_json:
        say("An image came with this. To keep it, pass --image FILE.")
    return 0 if result["ok"] else 1


def list_tools(as_json: bool) -> None:
    specs = sorted(_tools(), key=lambda spec: spec["name"])
    if as_json:
        show_json(specs)
        return
    for spec in specs:
        show(f"{spec['name']}({_signature(spec['parameters'])})\n    {spec['description']}")


def _tools() -> Any:
    try:
        return ask_host(pie_home(), "ListTools", {}, _on_event)
    except PieError as error:
        if error.code != "not_running":
            raise
    import asyncio

    from pie_host.app.api import tools_without_browser

    return [spec.model_dump() for spec in asyncio.run(tools_without_browser())]


def _signature(schema: dict[str, Any]) -> str:
    """As in `target, how?=double|right`."""

    def described(name: str, own: dict[str, Any]) -> str:
        choices = "|".join(map(str, own.get("enum", ())))
        return name + "?" * (name not in schema.get("required", ())) + f"={choices}" * bool(choices)

    return ", ".join(described(*pair) for pair in schema.get("properties", {}).items())


def _write_image(images: list[dict[str, str]], file: Path) -> None:
    if not images:
        raise PieError(f"The call was made, but gave no image to write to {file}.")
    try:
        file.write_bytes(base64.b64decode(images[0]["base64"]))
    except OSError as error:
        raise PieError(f"Cannot write {file}: {error.strerror}. Name another file.") from None


def _parse(text: str) -> object:
    example = """Pass an object in single quotes, such as '{"target": "Save"}'."""
    try:
        arguments = json.loads(typed_text(text))
    except (ValueError, RecursionError) as error:
        raise PieError(f"The arguments are not JSON: {error}. {example}", "invalid") from None
    if not isinstance(arguments, dict):
        raise PieError(f"The arguments are not a JSON object. {example}", "invalid")
    return arguments


def _on_event(method: str, params: Any) -> None:
    if method == "ItemChanged" and (item := params["item"]).get("open"):
        say(f"{WAITING}: {item['card']['title'] if 'card' in item else item['text']}")
