"""`pie mcp`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command(epilog="Example: claude mcp add pie -- pie mcp")
def mcp(
    headless: Annotated[
        bool, typer.Option("--headless", help="Use a hidden browser with a throwaway profile. Every card is refused.")
    ] = False,
    url: Annotated[
        str | None, typer.Option(help="Start in a new tab on this page, and not on the one that you are looking at.")
    ] = None,
) -> None:
    """Serve Pie's tools and skills over MCP on stdio, for Claude Code, Cursor or any other client.

    They work in your running browser, behind the same guard. Cards appear in the side panel.
    """
    from pie_host.app.mcp.server import serve_mcp
    from pie_host.cli.running import run_until_stopped

    run_until_stopped(serve_mcp(headless=headless, url=url))
