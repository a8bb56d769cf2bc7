"""`pie call`: its options."""

from pathlib import Path
from typing import Annotated

import typer

from pie_host.cli.calling import list_tools, make_call

app = typer.Typer()


@app.command(epilog="""Example: pie call click '{"target": "Next"}'""")
def call(
    tool: Annotated[str | None, typer.Argument(help="The tool. Leave it out to list them.")] = None,
    arguments: Annotated[str, typer.Argument(help="A JSON object, or - to read one from stdin.")] = "{}",
    attach: Annotated[list[Path] | None, typer.Option(help="A file to read or upload. Repeatable.")] = None,
    save_as: Annotated[
        str | None, typer.Option(help="If it works, save it as a skill, to run with `pie run /NAME --rows FILE`.")
    ] = None,
    image: Annotated[Path | None, typer.Option(dir_okay=False, help="Write the call's image to this file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print ok, text, images and data as JSON.")] = False,
) -> None:
    """Make one tool call on the tab that you are looking at, and print what a model would get.

    Calls share a session, so refs and approvals carry over. Cards appear in the side panel.
    """
    if tool is None:
        list_tools(as_json)
    else:
        raise typer.Exit(make_call(tool, arguments, as_json=as_json, attach=attach or [], save_as=save_as, image=image))
