import io
from datetime import datetime

import openpyxl
import pytest

from pie_host.programs.table import read_table
from pie_host.protocol.errors import PieError

ROWS = [["José", "00501", "1,50"], ["Bob", "90210", ""]]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for y, row in enumerate(rows, 1):
            for x, value in enumerate(row, 1):
                value, number_format = value if isinstance(value, tuple) else (value, None)
                cell = sheet.cell(y, x, value)
                cell.number_format = number_format or cell.number_format
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("required", [[], ["name", "Zip"]])
@pytest.mark.parametrize(
    "content",
    [
        'Name,Zip,Sum\nJosé,00501,"1,50"\nBob,90210,\n',
        "\ufeffName;Zip;Sum\r\nJosé;00501;1,50\r\nBob;90210;",
        "sep=;\nName;Zip;Sum\nJosé;00501;1,50\nBob;90210;",
        "Name\tZip\tSum\rJosé\t00501\t1,50\rBob\t90210",
        "Customers, May;;\n\n NAME ; zip ;Sum;\n;;\nJosé; 00501 ;1,50;\n\nBob;90210;;\n;;\n",
        'Name,Zip,Sum,Pie outcome,Pie note\nJosé,00501,"1,50",done,\nBob,90210,,failed,Why',
        workbook([["Customers"], [], ["Name", "Zip", "Sum"], ["José", (501, "00000"), "1,50"], [], ["Bob", 90210.0]]),
    ],
    ids=["plain", "semicolons", "declared", "tabs", "untidy", "results", "xlsx"],
)
def test_a_file_is_read_as_people_save_it(content, required):
    table = read_table("a", content.encode() if isinstance(content, str) else content, required)
    assert [column.lower() for column in table.columns] == ["name", "zip", "sum"]
    assert [list(row.cells.values()) for row in table.rows] == ROWS


def test_spreadsheet_values_are_never_rounded():
    cells = [(1.5, "0.00"), (1.257, "0.00"), (0.125, "0%"), 0.1 + 0.2, datetime(2024, 1, 2), 123456789012, True]
    [row] = read_table("a.xlsx", workbook([list("abcdefg"), cells])).rows
    assert list(row.cells.values()) == ["1.50", "1.257", "12.5%", "0.3", "2024-01-02", "123456789012", "TRUE"]


def test_one_column_keeps_its_commas():
    assert [row.cells for row in read_table("a", b"Name\nLee, Ann\nBob", ["Name"]).rows] == [
        {"Name": "Lee, Ann"},
        {"Name": "Bob"},
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"Name,Sum\n", "no rows"),
        (b"Name,Sum\nAda,1,50", "Line 2 of a has more cells"),
        (b"Name,name\nAda,Bob", "two columns"),
        (b'Name,Sum\nAda,"1\nBob,2\nEve,3', "quote on line 2"),
        (b"Name,City,Sum\nAda,Rome,1\nTotal,,1", "Line 3 of a .* totals"),
        (b"Name,Sum\nAda,1\nExported on Monday", "may be a note"),
        ("Name\nJosé".encode("cp1252"), "not UTF-8 .line 2"),
        (b"PK\x03\x04broken", "not an XLSX"),
        (workbook([["Name"], ["=A1"]]), "no saved value"),
        (workbook([["Name"], ["Ada"]], [["Name"], ["Bob"]]), "several sheets"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_ambiguous_is_named(content, message):
    with pytest.raises(PieError, match=message):
        read_table("a", content, ["Name"])
