"""How names are compared."""

import re
import unicodedata

LONGEST_NAME = 64


def skill_name(text: str) -> str:
    """The Agent Skills form of a name. Case, `_`, `-` and spaces make no difference."""
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower()))


def folded(key: str) -> str:
    """One form for `allowed-tools`, `allowed_tools` and `allowedTools`."""
    return re.sub(r"[\s_-]+", "", key).casefold()
