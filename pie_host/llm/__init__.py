"""Model adapters."""

import sys

# httpx imports its own command line, with rich and pygments, unless that fails. It takes longer than httpx itself.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
