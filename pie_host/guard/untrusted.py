"""Marking text that came from a page or a tool, so that it cannot pass for instructions."""

import re

TAG_START = re.compile(r"<(?=\W*untrusted)", re.IGNORECASE)


def wrap_untrusted(source: str, text: str) -> str:
    return f"<untrusted_{source}>\n{TAG_START.sub('&lt;', text)}\n</untrusted_{source}>"
