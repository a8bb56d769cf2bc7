"""Scripts, the checks that they make on a page, and the files that they produce."""

from typing import Literal

from pie_host.protocol.base import HostRequest, PageRequest, Wire

RunState = Literal["running", "paused", "ended", "interrupted"]


class ScriptSettings(Wire):
    run_python: bool = True
    # Lets a skill that asks for it run in full Python, after a card.
    local_python: bool = False
    # The interpreter for that. Pie's own, when empty.
    python: str = ""


class GetScriptSettings(HostRequest[ScriptSettings]):
    pass


class SetScriptSettings(HostRequest[None]):
    settings: ScriptSettings


class PageState(Wire):
    url: str
    path: str
    # The HTTP status of the document, or 0.
    status: int
    asks_password: bool
    # The errors shown in a form that still holds one of the typed values.
    form_errors: list[str]
    # Status messages first, then the other lines of a page that is not too long.
    messages: list[str]
    lines: list[str]
    shows_text: bool


class CheckPage(PageRequest[PageState]):
    text: str = ""
    typed: list[str] = []
    with_lines: bool = False


class FilePart(Wire):
    base64: str
    # Where the next part starts, if there is one.
    next: int | None


class ReadSavedFile(HostRequest[FilePart]):
    """Part of a file that Pie made, for the panel to download."""

    name: str
    offset: int = 0


class RowsProgress(Wire):
    """The data of the "rows" widget."""

    skill: str
    file: str
    total: int
    state: RunState
    done: int = 0
    skipped: int = 0
    failed: int = 0
    unknown: int = 0
    seconds_left: float | None = None


class PauseRows(HostRequest[None]):
    """Takes effect between rows."""

    open_to_guests = True

    conversation: str
    paused: bool
