"""The examples in the docs, for the tests that run them."""

import re

from tests.support.shell import ROOT


def examples(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)
