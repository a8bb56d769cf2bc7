"""What the guard can say."""

from dataclasses import dataclass, field
from typing import Literal

from pie_host.protocol.permissions import Rule


@dataclass(frozen=True)
class Reason:
    rule: Literal["commit", "sensitive", "reach", "flow", "other", "write"]
    text: str
    # The origin that approving grants.
    origin: str | None = None
    # What "for this task" adds to the grants, and the rule that "for good" saves, where they are offered.
    for_task: tuple[str, ...] = ()
    for_good: Rule | None = field(default=None, hash=False)


@dataclass(frozen=True)
class Allow:
    pass


@dataclass(frozen=True)
class Ask:
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Deny:
    reason: str


Verdict = Allow | Ask | Deny
READ_ONLY = Deny("This task is read-only, so nothing may be changed or sent. Tell the user what you would have done.")
