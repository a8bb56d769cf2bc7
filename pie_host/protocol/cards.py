"""What the user is shown before a risky step, and their answer."""

import json
from typing import Literal

from pie_host.protocol.base import Json, Wire

# "approve_task" and "approve_always" count only where the card offers them.
Choice = Literal["approve", "approve_task", "approve_always", "reject", "discard"]


class CardDetail(Wire):
    label: str
    value: str
    # The label is the page's own wording, which is never translated.
    from_page: bool = False
    # What the field holds now, where the call replaces that.
    was: str = ""

    def __str__(self) -> str:
        return f"{self.label}: {self.value}" + (f" (was {self.was})" if self.was else "")


class CardTab(Wire):
    title: str
    origin: str
    outside: bool


class Card(Wire):
    title: str
    tool: str
    arguments: Json
    reasons: list[str]
    origins: list[str]
    details: list[CardDetail] = []
    tabs: list[CardTab] = []
    # The wording of the wider approvals, where the card offers them.
    for_task: str | None = None
    for_good: str | None = None

    def __str__(self) -> str:
        return "\n".join(
            [
                self.title,
                *(f"- {reason}" for reason in self.reasons),
                *map(str, self.details),
                *(
                    f"Tab: {tab.title} ({tab.origin}{', outside this task' if tab.outside else ''})"
                    for tab in self.tabs
                ),
                f"Call: {self.tool} {json.dumps(self.arguments, ensure_ascii=False)}",
            ]
        )


class Decision(Wire):
    choice: Choice
    # Passed on to the model with a rejection.
    reason: str = ""

    @property
    def approved(self) -> bool:
        return self.choice.startswith("approve")
