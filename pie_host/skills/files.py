"""Reading and writing the library's files, with errors that name the cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pie_host.protocol.base import new_id
from pie_host.protocol.errors import PieError

LARGEST_TEXT_MB = 1


def read_bytes(path: Path, most_megabytes: int) -> bytes:
    try:
        if path.stat().st_size > most_megabytes << 20:
            raise PieError(f"{path.name} is larger than {most_megabytes} MB. Split it into smaller files.", "invalid")
        return path.read_bytes()
    except OSError as error:
        raise PieError(f"Cannot read {path.name}: {error.strerror}.", "invalid") from None


def read_text(path: Path) -> str:
    try:
        return unix_lines(read_bytes(path, LARGEST_TEXT_MB).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise PieError(f"{path.name} is not UTF-8 text. Save it as UTF-8.", "invalid") from None


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def replace_file(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{new_id()}")
    try:
        # The home folder can be one that others may read, such as a project's.
        draft.touch(path.stat().st_mode if path.exists() else 0o600)
        draft.write_text(text, encoding="utf-8", newline="\n")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PieError(
            f"Pie cannot use {error.filename or 'the skills folder'}: {error.strerror}.", "storage"
        ) from None
