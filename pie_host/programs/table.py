"""Reading a CSV or XLSX file of rows, with every cell kept as it was typed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any
from zipfile import BadZipFile, ZipFile

from pie_host.programs.source import fold
from pie_host.protocol.errors import PieError

MAX_ROWS = 100_000
MAX_UNPACKED = 300 * 2**20
HEADER_WITHIN = 30
DELIMITERS = ",;\t|"
# What a result file adds. They are dropped on reading, so that a corrected result file can be run.
RESULT_COLUMNS = ["Pie outcome", "Pie note"]
TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|合计|总计|小计):?", re.IGNORECASE)
UNIT = re.compile(r"[$€£¥%]|[(\[（][^\d]{1,12}[)\]）]|[kcm]?[gm]|°[CF]")

# Cells by the line or spreadsheet row on which they start.
Grid = dict[int, list[str]]


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Row]
    delimiter: str = ","


def read_table(name: str, content: bytes, required: Collection[str] = (), known: Collection[str] = ()) -> Table:
    """The header is the line that names the `required` columns. `known` ones only help to find it."""
    wanted = {fold(column) for column in (*required, *known)}
    if content.startswith(b"PK\x03\x04"):
        grids = _sheets(name, content)
    elif content.startswith(b"\xd0\xcf\x11\xe0"):
        raise PieError(f"{name} is an old or encrypted Excel file. Save it as XLSX or CSV UTF-8.", "invalid")
    else:
        grids = _delimited(name, content)
    headers = {key: _header_of(grid, wanted) for key, grid in grids.items() if grid}
    if not headers:
        raise PieError(f"{name} is empty.", "invalid")
    # Where the header has one column, no delimiter is in use: take the one that splits no line.
    key = max(headers, key=lambda key: (headers[key][0], -max(map(len, grids[key].values()))))
    rivals = [other for other in headers if headers[other][0][0] == headers[key][0][0] and other not in DELIMITERS]
    if len(rivals) > 1:
        raise PieError(f"{name} has rows on several sheets ({', '.join(rivals)}). Save one as its own file.", "invalid")
    table = _table(name, grids[key], headers[key][1], key if key in DELIMITERS else ",")
    if missing := [column for column in required if fold(column) not in map(fold, table.columns)]:
        raise PieError(
            f"{name} has no column {', '.join(map(repr, missing))}. Its columns are: {', '.join(table.columns)}.",
            "invalid",
        )
    if not table.rows:
        raise PieError(f"{name} has a header but no rows.", "invalid")
    return table


def _header_of(grid: Grid, wanted: set[str]) -> tuple[tuple[int, int], int]:
    """How well the best line suits as a header, and its number. A title has fewer cells than the header."""
    top = list(grid.items())[:HEADER_WITHIN]
    usual = Counter(sum(map(bool, cells)) for _, cells in top if sum(map(bool, cells)) > 1).most_common(1)

    def suits(cells: list[str]) -> tuple[int, int]:
        named = len(wanted & set(map(fold, cells)))
        width = sum(map(bool, cells))
        return named, width if named else min(width, usual[0][0] if usual else 1)

    line, cells = max(top, key=lambda entry: suits(entry[1]))
    return suits(cells), line


def _table(name: str, grid: Grid, header_line: int, delimiter: str) -> Table:
    header = [" ".join(cell.split()) for cell in grid[header_line]]
    if twice := [column for column, count in Counter(map(fold, filter(None, header))).items() if count > 1]:
        raise PieError(f"{name} has two columns called {twice[0]!r} on line {header_line}. Rename one.", "invalid")
    is_result = RESULT_COLUMNS[0] in header
    columns = {index: column for index, column in enumerate(header) if column and column not in RESULT_COLUMNS}
    rows = []
    for line, cells in grid.items():
        if line <= header_line or (len(columns) > 1 and list(map(fold, cells)) == list(map(fold, header))):
            continue
        if extra := [cell for cell in cells[len(header) :] if cell]:
            raise PieError(
                f"Line {line} of {name} has more cells than the header ({extra[0]!r} is left over)."
                f" Put quotes around a value that contains {delimiter!r}, or name the column.",
                "invalid",
            )
        if len(cells) <= max(columns) and sum(map(bool, cells)) == 1 and len(columns) > 1:
            raise PieError(
                f"Line {line} of {name} ({cells[0][:60]!r}) has no {delimiter!r}, so it may be a note and not a row."
                " Remove it, or give it all its cells.",
                "invalid",
            )
        padded = cells + [""] * (len(header) - len(cells))
        values = [re.sub(r"^'(?=[-=+@])", "", cell) for cell in padded] if is_result else padded
        if any(values[index] for index in columns):
            rows.append(Row(line, {column: values[index] for index, column in columns.items()}))
    for row in [*rows[:1], *rows[-1:]]:
        filled = [value for value in row.cells.values() if value]
        if len(filled) < len(columns) and (TOTAL.fullmatch(filled[0]) or all(map(UNIT.fullmatch, filled))):
            raise PieError(
                f"Line {row.line} of {name} ({filled[0]!r}) looks like totals or units, not a row to run. Remove it.",
                "invalid",
            )
    if len(rows) > MAX_ROWS:
        raise PieError(f"{name} has more than {MAX_ROWS:,} rows. Split it.", "invalid")
    return Table(list(columns.values()), rows, delimiter)


def _delimited(name: str, content: bytes) -> dict[str, Grid]:
    """The text as each delimiter would split it."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise PieError(f"{name} is not UTF-8 (line {line}). Save it as CSV UTF-8 or XLSX.", "invalid") from None
    if "\0" in text:
        raise PieError(f"{name} is not UTF-8 text. Save it as CSV UTF-8 or XLSX.", "invalid")
    declared = re.match(r"sep=(.)\s*[\r\n]", text)
    grids = {}
    for delimiter in declared[1] if declared else DELIMITERS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter != "\t")
        grid, line = {}, 1
        try:
            for cells in reader:
                if any(cell.strip() for cell in cells) and not (declared and line == 1):
                    grid[line] = [cell.strip().replace("\r\n", "\n") for cell in cells]
                last, line = line, reader.line_num + 1
        except csv.Error as error:
            raise PieError(f"Line {line} of {name} cannot be read ({error}). Check its quotes.", "invalid") from None
        # The reader lets a quote that never closes swallow the rest of the file.
        if grid and line - last > 1 and "".join(text.splitlines()[last - 1 :]).count('"') % 2:
            raise PieError(f"A quote on line {last} of {name} is never closed.", "invalid")
        grids[delimiter] = grid
    return grids


def _sheets(name: str, content: bytes) -> dict[str, Grid]:
    import openpyxl

    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED:
            raise PieError(f"{name} unpacks to more than {MAX_UNPACKED >> 20} MB. Split it.", "invalid")
        book, formulas = (openpyxl.load_workbook(io.BytesIO(content), data_only=only) for only in (True, False))
    except (BadZipFile, KeyError, OSError, ValueError, SyntaxError) as error:
        raise PieError(f"{name} is not an XLSX workbook ({error}). Save it as XLSX or CSV.", "invalid") from None
    grids: dict[str, Grid] = {}
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        grid = grids[f"sheet {sheet.title}"] = {}
        for line, row in enumerate(sheet.iter_rows(), 1):
            for cell in row:
                uncomputed = cell.value is None and cell.data_type == "n"
                if cell.data_type == "e" or (uncomputed and formulas[sheet.title][cell.coordinate].data_type == "f"):
                    problem = cell.value or "a formula with no saved value"
                    raise PieError(f"Cell {cell.coordinate} of {name} holds {problem}. Fix it and save.", "invalid")
            if any(cells := [_shown(cell.value, cell.number_format) for cell in row]):
                grid[line] = cells
    return grids


def _shown(value: Any, number_format: str) -> str:
    """A cell as text. Its format may add zeros, but never rounds."""
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    percent = number_format.endswith("%")
    text = f"{value * 100 if percent else value:.15g}" if percent or isinstance(value, float) else str(value)
    if re.fullmatch(r"0+([- ]0+)*", number_format) and text.isdigit() and len(text) <= number_format.count("0"):
        digits = iter(text.zfill(number_format.count("0")))
        return re.sub("0", lambda _: next(digits), number_format)
    if (places := re.search(r"0\.(0+)", number_format)) and "e" not in text:
        whole, _, fraction = text.partition(".")
        text = f"{whole}.{fraction.ljust(len(places[1]), '0')}"
    return text + "%" * percent
