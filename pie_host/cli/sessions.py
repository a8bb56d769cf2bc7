"""`pie sessions`: the saved conversations."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from pie_host.cli import output
from pie_host.cli.options import AsJson
from pie_host.protocol.conversations import ConversationSummary
from pie_host.protocol.errors import PieError
from pie_host.protocol.paths import pie_home
from pie_host.store.conversations import Conversations
from pie_host.store.database import Database
from pie_host.store.export import as_markdown

app = typer.Typer(help="List, show, export and delete conversations.", no_args_is_help=True, add_completion=False)

Id = Annotated[str, typer.Argument(metavar="ID", help="From `pie sessions list`.")]


@app.command("list")
def list_all(
    archived: Annotated[bool, typer.Option("--archived", help="List the archive.")] = False, as_json: AsJson = False
) -> None:
    """List conversations, newest first."""
    _print_table(_store().summaries(archived=archived), as_json)


@app.command()
def search(words: list[str], as_json: AsJson = False) -> None:
    """Find conversations by the words in their titles and messages."""
    _print_table([match.summary for match in _store().search(" ".join(words))], as_json)


@app.command()
def show(key: Id, as_json: AsJson = False) -> None:
    """Print a conversation as Markdown."""
    conversation = _store().get(key)
    if as_json:
        output.show_json([item.model_dump(mode="json", exclude={"nodes"}) for item in conversation.items()])
    else:
        output.show(as_markdown(conversation), end="")


@app.command()
def export(key: Id, file: Annotated[Path | None, typer.Argument(help="Defaults to ID.md.")] = None) -> None:
    """Write a conversation to a new Markdown file."""
    text, file = as_markdown(_store().get(key)), file or Path(f"{key}.md")
    try:
        with file.open("x", encoding="utf-8") as target:
            target.write(text)
    except OSError as error:
        raise PieError(f"Cannot write {file}: {error.strerror}. Name another file.") from None
    print(file)


@app.command()
def rename(key: Id, title: str) -> None:
    """Give a conversation a title."""
    _store().get(key).rename(title)


@app.command()
def archive(key: Id) -> None:
    """Archive a conversation. It is deleted after 30 days."""
    _store().get(key).archive(True)


@app.command()
def restore(key: Id) -> None:
    """Take a conversation out of the archive."""
    _store().get(key).archive(False)


@app.command()
def delete(key: Id) -> None:
    """Delete a conversation for good."""
    _store().get(key).delete()


def _store() -> Conversations:
    return Conversations(Database(pie_home()))


def _print_table(summaries: list[ConversationSummary], as_json: bool) -> None:
    if as_json:
        output.show_json([summary.model_dump() for summary in summaries])
        return
    for summary in summaries:
        running = "" if summary.activity == "idle" else "  (running)"
        expiry = f"  (deleted on {datetime.fromtimestamp(summary.expires):%Y-%m-%d})" if summary.expires else ""
        updated = datetime.fromtimestamp(summary.updated)
        output.show(f"{summary.id}  {updated:%Y-%m-%d %H:%M}  {summary.title}{running}{expiry}")
    if not summaries:
        output.say("No conversations.")
