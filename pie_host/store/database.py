"""The SQLite database, shared by every host and command that uses one home folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pie_host.protocol.errors import PieError
from pie_host.protocol.paths import private_folder

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))


class Database:
    def __init__(self, home: Path) -> None:
        self.path = private_folder(home) / "pie.db"
        with self._explained():
            self._connection = sqlite3.connect(self.path, isolation_level=None, timeout=10)
            self._migrate()
            self._connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON"
            )

    def execute(self, sql: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def close(self) -> None:
        self._connection.close()

    def _format(self) -> int:
        [(stored,)] = self.execute("PRAGMA user_version")
        if stored > len(MIGRATIONS):
            raise PieError(f"{self.path} was written by a newer Pie. Upgrade Pie to open it.", "storage")
        return int(stored)

    def _migrate(self) -> None:
        if self._format() == len(MIGRATIONS):
            return
        # Asked again under the write lock, because two hosts may start at once.
        with self.transaction():
            for migration in MIGRATIONS[self._format() :]:
                statement = ""
                for line in migration.read_text(encoding="utf-8").splitlines(keepends=True):
                    statement += line
                    if sqlite3.complete_statement(statement):
                        self.execute(statement)
                        statement = ""
            self.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise PieError(f"Pie cannot use {self.path}: {error}.", "storage") from error
