"""XLSX. openpyxl reads the package, but shows formulas, merged cells and hidden rows only by loading all of it."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_ISO8601
from openpyxl.xml.constants import ARC_STYLE, SHEET_MAIN_NS
from openpyxl.xml.functions import fromstring

from pie_host.programs.sheets.sheet import Book, Sheet
from pie_host.programs.sheets.values import UNSAVED, error_cell, formatter, moment_text, plain_text

ROW, MERGE, VALUE, FORMULA, TEXT = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "mergeCell", "v", "f", "t"))
ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")

# They are about what would be lost on saving.
warnings.filterwarnings("ignore", module="openpyxl")


def read(book: Book, content: bytes) -> None:
    package = ExcelReader(io.BytesIO(content), read_only=True, keep_links=False)
    package.read_manifest()
    package.read_workbook()
    cells = _Cells(package)
    for entry, part in package.parser.find_sheets():
        if entry.state == "visible":
            with package.archive.open(part.target) as source:
                _read_sheet(book.new_sheet(entry.name), source, cells)


def _read_sheet(sheet: Sheet, source: IO[bytes], cells: "_Cells") -> None:
    line = 0
    for _, element in iterparse(source):
        if element.tag == ROW:
            line = int(element.get("r") or line + 1)
            sheet.add(line, dict(cells.of(element)), hidden=element.get("hidden") in ("1", "true"))
            element.clear()
            if sheet.is_full:
                return
        elif element.tag == MERGE:
            left, top, _, bottom = range_boundaries(element.get("ref", ""))
            if left and top and bottom:
                sheet.merge_down(top, bottom, left - 1)


class _Cells:
    def __init__(self, package: ExcelReader) -> None:
        package.read_strings()
        self._strings = package.shared_strings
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
            value = "".join(part.text or "" for part in cell.iter(TEXT))
        if not value:
            return ""
        if kind == "b":
            return "FALSE" if value in ("0", "false") else "TRUE"
        if kind == "e":
            return error_cell(value)
        if kind == "d":
            moment = from_ISO8601(value)
            return moment_text(moment) if isinstance(moment, datetime) else str(moment)
        text = self._strings[int(value)] if kind == "s" else value
        return plain_text(ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), text))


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
