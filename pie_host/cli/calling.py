"""`pie call`. Scripts run it many times, so it imports none of asyncio, pydantic and typer."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pie_host.cli.output import say, show, show_json
from pie_host.cli.stdin import piped_text
from pie_host.protocol.errors import PieError
from pie_host.protocol.paths import pie_home
from pie_host.transport.address import SHELL_SESSION
from pie_host.transport.blocking import ask_host


def make_call(tool: str, arguments: str, *, attach: Sequence[Path] = (), as_json: bool) -> int:
    """Returns the exit code."""
    request = {"session": SHELL_SESSION, "name": tool, "arguments": _parse(arguments)}
    if attach:
        from pie_host.transport.attachments import encode_file

        request["attachments"] = [encode_file(path) for path in attach]
    result = ask_host(pie_home(), "CallTool", request, _on_event)
    if as_json:
        show_json(result)
    else:
        show(result["text"])
    return 0 if result["ok"] else 1


def list_tools(as_json: bool) -> None:
    specs = ask_host(pie_home(), "ListTools", {}, _on_event)
    if as_json:
        show_json(specs)
        return
    for spec in specs:
        show(f"{spec['name']}({', '.join(spec['parameters'].get('properties', ()))})\n    {spec['description']}")


def _parse(text: str) -> object:
    example = """Pass an object in single quotes, such as '{"target": "Save"}'."""
    try:
        arguments = json.loads(piped_text() if text == "-" else text)
    except (ValueError, RecursionError) as error:
        raise PieError(f"The arguments are not JSON: {error}. {example}", "invalid") from None
    if not isinstance(arguments, dict):
        raise PieError(f"The arguments are not a JSON object. {example}", "invalid")
    return arguments


def _on_event(method: str, params: Any) -> None:
    if method == "ItemChanged" and params["item"].get("open"):
        say("Waiting for your answer in Pie's side panel…")
