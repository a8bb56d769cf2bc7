"""Reading the files that the user attached."""

import asyncio
import base64
import csv
import io

from pie_host.protocol.errors import PieError
from pie_host.protocol.facts import Facts
from pie_host.protocol.tasks import Attachment
from pie_host.tools.context import Context
from pie_host.tools.paging import one_part, search_lines
from pie_host.tools.pdf import pdf_text
from pie_host.tools.registry import Arguments, Output, Plan, tool


def text_of(file: Attachment) -> str:
    content = base64.b64decode(file.base64)
    if content.startswith(b"%PDF"):
        return pdf_text(content)
    if file.name.lower().endswith(".xlsx"):
        from pie_host.programs.table import read_table

        table = read_table(file.name, content)
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([table.columns, *(row.cells.values() for row in table.rows)])
        return text.getvalue()
    try:
        return "\n".join(content.decode("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise PieError(f"{file.name} is not UTF-8 text, a PDF or XLSX, so it can be uploaded but not read.") from None


def file_part(file: Attachment, text: str, part: int) -> str:
    name = file.name.replace("{", "{{").replace("}", "}}")
    return one_part(text.split("\n"), part, f'read_file(name="{name}", part={{}})')


class FileArguments(Arguments):
    name: str
    search: str = ""
    part: int = 1


@tool("none", group="files")
async def read_file(context: Context, args: FileArguments) -> Plan:
    """Read a text, PDF or XLSX file that the user attached. search gives only matching passages."""
    attached = {file.name: file for file in context.attachments}
    if args.name not in attached:
        raise PieError(f"{args.name!r} is not attached. Attached: {', '.join(attached) or 'nothing'}.", "invalid")

    async def run() -> Output:
        file = attached[args.name]
        text = await asyncio.to_thread(text_of, file)
        shown = search_lines(text.split("\n"), args.search) if args.search.strip() else file_part(file, text, args.part)
        return Output(shown, source="file", data=text)

    return Plan(Facts(summary=f"Read {args.name}"), run)
