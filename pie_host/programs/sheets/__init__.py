"""Spreadsheet files as lines of text."""

from pie_host.programs.sheets.sheet import Book, Sheet
from pie_host.protocol.archives import ZIP_MARK, open_zip, unreadable_as

# The container of XLS, and of any Office file that has a password.
COMPOUND_MARK = b"\xd0\xcf\x11\xe0"
WORKBOOK_MARKS = (ZIP_MARK, COMPOUND_MARK)


def read_workbook(name: str, content: bytes) -> list[Sheet]:
    """The visible sheets of an XLSX, ODS or XLS file that have something on them."""
    from pie_host.programs.sheets import ods, xls, xlsx

    book = Book(name)
    with unreadable_as("an XLSX, ODS or XLS workbook", name):
        if content.startswith(COMPOUND_MARK):
            xls.read(book, content)
        elif "content.xml" in (archive := open_zip(name, content)).namelist():
            ods.read(book, archive)
        else:
            xlsx.read(book, content)
    return [sheet for sheet in book.sheets if sheet.lines]
