"""The commands of `pie`. A subcommand's module is imported only when it runs, which keeps `pie --help` quick."""

import importlib
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from pie_host.protocol.version import VERSION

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


def load_command(name: str) -> Any:
    commands: typer.Typer = importlib.import_module(f"pie_host.cli.{name}").app
    commands.rich_markup_mode = None
    command = typer.main.get_command(commands)
    command.name = name
    command.help = command.help or f"{COMMANDS[name]}."
    # Completion is installed once, for `pie` as a whole.
    command.params = [option for option in command.params if not str(option.name).endswith("_completion")]
    return command


class LazyCommands(TyperGroup):
    """Lists stand-ins, and loads the real command once it is chosen."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = {name: TyperCommand(name, short_help=job) for name, job in COMMANDS.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, _, rest = super().resolve_command(ctx, args)
        return name, name and load_command(name), rest


# Plain help, because importing rich would double the time that it takes.
app = typer.Typer(
    cls=LazyCommands,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"pie {VERSION}")
        raise typer.Exit


@app.callback(epilog="New here? Run `pie start`. For a command's options, run `pie COMMAND --help`.")
def pie(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Pie, a browser agent that works in your own browser with your own model key."""
