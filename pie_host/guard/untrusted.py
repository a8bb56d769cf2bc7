"""Marking text that came from a page or a tool, so that it cannot pass for instructions."""

import re

from pie_host.guard.hygiene import INVISIBLE

BRACKETS = "<＜﹤‹〈〈⟨⧼˂ᐸ❮❬❰≺⋖≮ᚲ𝈶"
# Any letter outside ASCII and the East Asian scripts may be drawn like the Latin one that it stands in for.
FOREIGN = "\xa1-\u02ff\u0370-\u2e7f\ua4d0-\uabff\uff00-\uffef\U00010000-\U0001ffff"
UNSEEN = f"[{INVISIBLE}\u0300-\u036f\\s]{{0,200}}+"
WORD = UNSEEN.join(f"[{letter}{FOREIGN}]" for letter in "untrusted")
# Compiled on first use, as that takes 17 ms.
TAG_START = rf"(?i)[{BRACKETS}](?=(?:[^\w{BRACKETS}]|[{INVISIBLE}ノ丿])*?{WORD})"


def wrap_untrusted(source: str, text: str) -> str:
    return f"<untrusted_{source}>\n{re.sub(TAG_START, '&lt;', text)}\n</untrusted_{source}>"
