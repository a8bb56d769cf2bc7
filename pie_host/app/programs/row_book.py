"""The rows of one run: which are left to do, what became of each, and the result file."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pie_host.guard.secrets import MASK
from pie_host.programs.exports import table_bytes
from pie_host.programs.source import fold
from pie_host.programs.table import RESULT_COLUMNS, Row, Table
from pie_host.store.ledger import Ledger
from pie_host.tools.context import User

RowOutcome = Literal["not run", "done", "skipped", "failed", "outcome unknown"]
ENTERED, RUN_IT, LATER = "It went through", "Run it again", "Decide later"
SKIP, RUN_ALL = "Skip them", "Run them again"
MOST_NAMED = 5


@dataclass(slots=True)
class Line:
    row: Row
    key: str
    outcome: RowOutcome = "not run"
    note: str = ""
    failed_before: bool = False


class RowBook:
    def __init__(self, file: str, table: Table, ledger: Ledger) -> None:
        self.file = file
        self.ledger = ledger
        self.lines: list[Line] = []
        self.counts: Counter[RowOutcome] = Counter({"not run": len(table.rows)})
        self._table = table
        self._secret_columns = ledger.secret_columns()
        # A row is known by its content, so that sorting, correcting or saving the file again repeats none.
        equals: Counter[str] = Counter()
        for row in table.rows:
            cells = sorted((fold(column), value) for column, value in row.cells.items() if value)
            digest = hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:32]
            equals[digest] += 1
            self.lines.append(Line(row, f"{digest}/{equals[digest]}"))

    @property
    def pending(self) -> list[Line]:
        return [line for line in self.lines if line.outcome == "not run"]

    def mark(self, line: Line, outcome: RowOutcome, note: str) -> None:
        self.counts[line.outcome] -= 1
        self.counts[outcome] += 1
        line.outcome, line.note = outcome, note

    def note_secrets(self, line: Line, secrets: set[str]) -> None:
        """A column is secret for good once one of its cells has been typed as a password, a card number or a code."""
        columns = {fold(column) for column, value in line.row.cells.items() if value in secrets}
        if not columns <= self._secret_columns:
            self._secret_columns |= columns
            self.ledger.save_secret_columns(self._secret_columns)

    def secrets_of(self, line: Line) -> set[str]:
        return {value for column, value in line.row.cells.items() if value and fold(column) in self._secret_columns}

    def masked(self, line: Line) -> dict[str, str]:
        if not self._secret_columns:
            return line.row.cells
        secrets = self.secrets_of(line)
        return {column: MASK if value in secrets else value for column, value in line.row.cells.items()}

    async def consult_ledger(self, user: User) -> None:
        """Skip what earlier runs did. Only the user can have a row run again that may have committed."""
        earlier = [(line, entry) for line in self.lines if (entry := self.ledger.get(line.key))]
        finished = [(line, entry) for line, entry in earlier if entry.state == "done"]
        files = {entry.file for _, entry in finished}
        again = False
        if len(finished) == len(self.lines) or files - {self.file}:
            question = (
                f"{len(finished)} of these {len(self.lines)} rows were already done, from {', '.join(sorted(files))}."
            )
            again = await user.ask(question, [SKIP, RUN_ALL]) == RUN_ALL
        for line, entry in earlier:
            line.failed_before = entry.state == "failed"
            if entry.state == "done" and again:
                self.ledger.forget(line.key)
            elif entry.state == "done":
                self.mark(line, "skipped", f"Done in an earlier run. {entry.note}".strip())
            elif entry.state == "unknown":
                await self._settle(user, line, entry.note)

    async def _settle(self, user: User, line: Line, note: str) -> None:
        first = next(filter(None, self.masked(line).values()))[:60]
        question = f"Line {line.row.line} ({first}): outcome unknown. Check on the site whether it went through."
        answer = await user.ask(question, [LATER, ENTERED, RUN_IT])
        if answer == ENTERED:
            self.ledger.record(line.key, "done", "You confirmed it.")
            self.mark(line, "skipped", "Done in an earlier run. You confirmed it.")
        elif answer == RUN_IT:
            self.ledger.forget(line.key)
        else:
            self.mark(line, "outcome unknown", note)

    def summary(self) -> str:
        counts = self.counts
        parts = [f"{counts['done']} of {len(self.lines)} rows done."]
        if counts["skipped"]:
            parts.append(f"{counts['skipped']} skipped, as already done in an earlier run.")
        parts += [
            f"{counts[outcome]} {outcome}." for outcome in ("failed", "outcome unknown", "not run") if counts[outcome]
        ]
        troubled = [line for line in self.lines if line.outcome in ("failed", "outcome unknown")]
        named = [f"Line {line.row.line}, {line.outcome}: {line.note}" for line in troubled[:MOST_NAMED]]
        if troubled or counts["not run"]:
            named.append("Run the file again to carry on. Rows that are done are skipped.")
        return "\n\n".join([" ".join(parts), *named])

    def result_file(self) -> tuple[str, bytes]:
        suffix = ".xlsx" if self.file.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods")) else ".csv"
        rows = ([*self.masked(line).values(), line.outcome, line.note] for line in self.lines)
        delimiter = ";" if self._table.delimiter == ";" else ","
        content = table_bytes(suffix, [*self._table.columns, *RESULT_COLUMNS], rows, delimiter)
        return f"{Path(self.file).stem}-results{suffix}", content
