"""Pie, a browser agent. These names are its public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from pie_host.protocol.version import VERSION as __version__

if TYPE_CHECKING:
    from pie_host.app.api import Pie
    from pie_host.protocol.cards import Card, Decision
    from pie_host.protocol.errors import PieError
    from pie_host.protocol.messages import ToolResult
    from pie_host.protocol.tasks import Outcome
    from pie_host.protocol.transcript import AnswerItem, CardItem, Item, NoticeItem, QuestionItem, StepItem
    from pie_host.skills.discovery import load_skills
    from pie_host.skills.listing import format_skills_for_prompt

__all__ = [
    "AnswerItem",
    "Card",
    "CardItem",
    "Decision",
    "Item",
    "NoticeItem",
    "Outcome",
    "Pie",
    "PieError",
    "QuestionItem",
    "StepItem",
    "ToolResult",
    "__version__",
    "format_skills_for_prompt",
    "load_skills",
]

_HOMES = {
    "Pie": "app.api",
    "PieError": "protocol.errors",
    "Outcome": "protocol.tasks",
    "ToolResult": "protocol.messages",
    "load_skills": "skills.discovery",
    "format_skills_for_prompt": "skills.listing",
    **dict.fromkeys(["Card", "Decision"], "protocol.cards"),
    **dict.fromkeys(
        ["AnswerItem", "CardItem", "Item", "NoticeItem", "QuestionItem", "StepItem"], "protocol.transcript"
    ),
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that the native host and `pie --help` start quickly.
    if name not in _HOMES:
        raise AttributeError(f"pie_host has no {name!r}")
    return getattr(import_module(f"pie_host.{_HOMES[name]}"), name)
