"""The text of a PDF."""

import threading
from contextlib import closing

from pie_host.protocol.errors import PieError

# PDFium is not thread-safe.
_pdfium = threading.Lock()


def pdf_text(data: bytes) -> str:
    """Each page's text under a heading with its number. It blocks, so give a large file a thread."""
    import pypdfium2

    try:
        with _pdfium, closing(pypdfium2.PdfDocument(data)) as document:
            pages = [page.get_textpage().get_text_bounded() for page in document]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise PieError("This PDF is locked with a password. Use an unlocked copy.") from None
        raise PieError("This file is not a PDF, or it is damaged. Get a new copy.") from None
    if not any(text.strip() for text in pages):
        raise PieError("This PDF holds pictures and no text, as a scan does. Open it in a tab and take a screenshot.")
    # PDFium writes U+0002 for a hyphen at the end of a line.
    cleaned = ("\n".join(text.replace("\x02", "-").splitlines()).strip() for text in pages)
    return "\n\n".join(f"## Page {number}\n{text or '(No text.)'}" for number, text in enumerate(cleaned, 1))
