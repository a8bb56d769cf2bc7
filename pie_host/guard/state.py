"""What the guard knows about a task."""

from dataclasses import dataclass, field

from pie_host.protocol.tasks import Mode


@dataclass
class GuardState:
    mode: Mode = "normal"
    # The starting tab's origin, those the user named, and those approved since.
    granted: set[str] = field(default_factory=set)
    # Origins whose logged-in content the model has read. It lasts as long as the conversation.
    seen: set[str] = field(default_factory=set)
    user_text: str = ""
    # The running skill's or agent's tool list.
    allowed_tools: frozenset[str] | None = None
    # Origins whose writes the card for the call in progress covers.
    covered: list[str] = field(default_factory=list)
    rejections: int = 0
