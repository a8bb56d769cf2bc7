"""What became of each row that a skill was run over. It is what keeps a row from being submitted twice."""

import time
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from pie_host.store.database import Database
from pie_host.store.records import Records

# "unknown" is written before a row commits, so it is what a crash leaves behind.
RowState = Literal["unknown", "done", "failed"]


@dataclass(frozen=True)
class Entry:
    state: RowState
    note: str
    # The name of the file that the row came from.
    file: str
    at: float


class SecretColumns(BaseModel):
    names: set[str]


class Ledger:
    def __init__(self, database: Database, job: str, file: str) -> None:
        """`job` names a skill on a site."""
        self._database = database
        self._job = job
        self._file = file
        self._secret_columns = Records(database, "secret_columns", SecretColumns)

    def secret_columns(self) -> set[str]:
        """Kept, as a run that skips every row types nothing that would reveal them."""
        stored = self._secret_columns.get(self._job)
        return stored.names if stored else set()

    def save_secret_columns(self, names: set[str]) -> None:
        self._secret_columns.put(self._job, SecretColumns(names=names))

    def get(self, row: str) -> Entry | None:
        found = self._database.execute(
            "SELECT state, note, file, at FROM ledger WHERE job = ? AND row = ?", self._job, row
        )
        return Entry(*found[0]) if found else None

    def claim(self, row: str) -> bool:
        """Record that a row is about to commit. False when it has, or may have, in another run."""
        # This one write must outlast a power cut too.
        self._database.execute("PRAGMA synchronous = FULL")
        try:
            with self._database.transaction():
                entry = self.get(row)
                free = entry is None or entry.state == "failed"
                if free:
                    self.record(row, "unknown", "Pie was interrupted while it submitted this row.")
            return free
        finally:
            self._database.execute("PRAGMA synchronous = NORMAL")

    def record(self, row: str, state: RowState, note: str) -> None:
        self._database.execute(
            "INSERT OR REPLACE INTO ledger VALUES (?, ?, ?, ?, ?, ?)",
            self._job,
            row,
            state,
            note,
            self._file,
            time.time(),
        )

    def forget(self, row: str) -> None:
        self._database.execute("DELETE FROM ledger WHERE job = ? AND row = ?", self._job, row)
