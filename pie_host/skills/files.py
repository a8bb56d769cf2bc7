"""Reading and writing the library's files, with errors that name the cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pie_host.protocol.base import new_id
from pie_host.protocol.errors import PieError

LARGEST_TEXT = 1_000_000


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_TEXT:
            raise PieError(f"{path.name} is larger than 1 MB. Split it into smaller files.", "invalid")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise PieError(f"{path.name} is not UTF-8 text. Save it as UTF-8.", "invalid") from None
    except OSError as error:
        raise PieError(f"Cannot read {path.name}: {error.strerror}.", "invalid") from None


def replace_file(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{new_id()}")
    try:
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
