"""XLSX. openpyxl reads the package, but shows formulas, merged cells and hidden rows only by loading all of it."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from itertools import islice
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_ISO8601
from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import fromstring

from pie_host.programs.sheets.sheet import MAX_LINES, MAX_ROWS, Book, Sheet
from pie_host.programs.sheets.values import UNSAVED, error_cell, formatter, moment_text, plain_text

ROW, MERGE, VALUE, FORMULA, TEXT, RUN, INLINE, SHARED = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "mergeCell", "v", "f", "t", "r", "is", "si")
)
# A control character, or the underscore of a text that would read as one.
ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F)_")
RAW_VALUE = re.compile(rb'<(?:v|t|t xml:space="preserve")>\s*+([^<]+)')
CHUNK_BYTES = 1 << 20

# They are about what would be lost on saving.
warnings.filterwarnings("ignore", module="openpyxl")


def read(book: Book, content: bytes) -> None:
    for sheet, source, cells in _visible_sheets(book, content):
        _read_sheet(sheet, source, cells, MAX_LINES)


def glance(book: Book, content: bytes, lines: int) -> None:
    """Reads only each sheet's first lines, and counts the rest, in a small part of the time that parsing takes."""
    for sheet, source, cells in _visible_sheets(book, content):
        _read_sheet(sheet, source, cells, lines)
        source.seek(0)
        # Counting equal rows once leaves out repeats of the header, and rows of empty texts.
        if sum(1 for _ in islice(_raw_rows(source), MAX_ROWS + 1)) > MAX_ROWS:
            source.seek(0)
            rows = filter(None, map(RAW_VALUE.findall, _raw_rows(source)))
            sheet.fewest_lines = len({hash(tuple(values)) for values in islice(rows, 2 * MAX_ROWS)})


def _visible_sheets(book: Book, content: bytes) -> Iterator[tuple[Sheet, IO[bytes], "_Cells"]]:
    package = ExcelReader(io.BytesIO(content), read_only=True, keep_links=False)
    package.read_manifest()
    package.read_workbook()
    cells = _Cells(package)
    for entry, part in package.parser.find_sheets():
        if entry.state == "visible":
            with package.archive.open(part.target) as source:
                yield book.new_sheet(entry.name), source, cells


def _raw_rows(source: IO[bytes]) -> Iterator[bytes]:
    unfinished = b""
    # A row that is longer than a chunk is given only in part.
    while chunk := source.read(CHUNK_BYTES):
        *rows, unfinished = (unfinished[-CHUNK_BYTES:] + chunk).split(b"</row>")
        yield from rows


def _read_sheet(sheet: Sheet, source: IO[bytes], cells: "_Cells", most_lines: int) -> None:
    line = 0
    for _, element in iterparse(source):
        if element.tag == ROW:
            line = int(element.get("r") or line + 1)
            sheet.add(line, dict(cells.of(element)), hidden=element.get("hidden") in ("1", "true"))
            element.clear()
            if len(sheet.lines) >= most_lines:
                return
        elif element.tag == MERGE:
            left, top, _, bottom = range_boundaries(element.get("ref", ""))
            if left and top and bottom:
                sheet.merge_down(top, bottom, left - 1)


class _Cells:
    def __init__(self, package: ExcelReader) -> None:
        self._strings: list[str] = []
        self._unread_strings = _shared_strings(package)
        # A program that cannot calculate saves 0 for each formula, and asks for this.
        self._uncalculated = b'fullCalcOnLoad="1"' in package.archive.read(package.parser.workbook_part_name)
        formats = _formats(package)
        self._formatter = cache(lambda style: formatter(*formats.get(int(style), (0, "General")), package.wb.epoch))

    def of(self, row: Element) -> Iterator[tuple[int, str]]:
        column = 0
        for cell in row:
            place = cell.get("r")
            column = column_index_from_string(place.rstrip("0123456789")) if place else column + 1
            if len(cell) and (text := self._text(cell)):
                yield column - 1, text

    def _text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext(VALUE)
        if kind == "n":
            if (not value or (value == "0" and self._uncalculated)) and cell.find(FORMULA) is not None:
                return UNSAVED
            if not value:
                return ""
            return self._formatter(cell.get("s", "0"))(int(value) if value.lstrip("-").isdigit() else float(value))
        if kind == "inlineStr":
            value = "".join(map(_words, cell.findall(INLINE)))
        if not value:
            return ""
        if kind == "b":
            return "FALSE" if value in ("0", "false") else "TRUE"
        if kind == "e":
            return error_cell(value)
        if kind == "d":
            moment = from_ISO8601(value)
            return moment_text(moment) if isinstance(moment, datetime) else str(moment)
        text = self._shared(int(value)) if kind == "s" else value
        return plain_text(ESCAPED.sub(lambda found: chr(int(found[1], 16)), text))

    def _shared(self, index: int) -> str:
        if index >= len(self._strings):
            self._strings += islice(self._unread_strings, index + 1 - len(self._strings))
        return self._strings[index]


def _shared_strings(package: ExcelReader) -> Iterator[str]:
    if part := next((part for part in package.package.Override if part.ContentType == SHARED_STRINGS), None):
        for _, element in iterparse(package.archive.open(part.PartName[1:])):
            if element.tag == SHARED:
                yield _words(element)
                element.clear()


def _words(text: Element) -> str:
    """Without the phonetic guide that Japanese Excel saves beside it."""
    return "".join(
        part.findtext(TEXT, "") if part.tag == RUN else part.text or "" for part in text if part.tag in (TEXT, RUN)
    )


def _formats(package: ExcelReader) -> dict[int, tuple[int, str]]:
    """The number and code of each cell style's format."""
    if ARC_STYLE not in package.valid_files:
        return {}
    styles = fromstring(package.archive.read(ARC_STYLE))
    own = {int(each.attrib["numFmtId"]): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    numbers = (int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/*"))
    return {
        index: (0, own[number]) if number in own else (number, BUILTIN_FORMATS.get(number, "General"))
        for index, number in enumerate(numbers)
    }
