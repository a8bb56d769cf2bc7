"""The `pie` command. A subcommand's module is imported only when it runs."""

import importlib
import sys

from pie_host.protocol.errors import PieError

# Each is the module of that name in this package, whose `app` is a `typer.Typer`.
COMMANDS = {
    "start": "Open a browser on Pie's own profile",
    "install": "Register the host with your everyday browsers",
    "uninstall": "Remove that registration",
    "doctor": "Say what is wrong, and how to fix it",
    "run": "Run a task or a /skill",
    "call": "Make one tool call on the running browser",
    "keys": "List, add and remove API keys",
    "skills": "List, show, import and export skills",
    "sessions": "List, show, export and delete conversations",
    "mcp": "Serve Pie's tools over MCP on stdio",
    "tutorial": "List the tutorials, or check them with your model",
}


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if name not in COMMANDS:
        sys.exit("\n".join(f"{command:10} {job}" for command, job in COMMANDS.items()))
    try:
        importlib.import_module(f"pie_host.cli.{name}").app(sys.argv[2:], prog_name=f"pie {name}")
    except PieError as error:
        sys.exit(str(error))
