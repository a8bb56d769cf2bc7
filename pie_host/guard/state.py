"""What the guard knows about a task."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pie_host.guard.addresses import host_of
from pie_host.guard.secrets import MASK, why_misused
from pie_host.protocol.facts import Step
from pie_host.protocol.permissions import SecretInfo
from pie_host.protocol.tasks import Mode


class Granted(set[str]):
    """A blocked site is never among them, whoever adds it."""

    def __init__(self, origins: Iterable[str], state: "GuardState") -> None:
        super().__init__(origins)
        self._state = state

    def __contains__(self, origin: object) -> bool:
        return super().__contains__(origin) and not self._state.is_blocked(str(origin))

    def __iter__(self) -> Iterator[str]:
        return (origin for origin in super().__iter__() if not self._state.is_blocked(origin))


@dataclass(frozen=True)
class Batch:
    """What the first row of a batch did, which the user has allowed the other rows to do."""

    steps: frozenset[tuple[str, ...]]
    endpoints: frozenset[str]


@dataclass
class GuardState:
    mode: Mode = "normal"
    # The starting tab's origin, those the user named, and those approved since.
    granted: set[str] = field(default_factory=set)
    # Origins whose logged-in content the model has read. It lasts as long as the conversation.
    seen: set[str] = field(default_factory=set)
    user_text: str = ""
    # Values from the user's own rows and inputs, in `plain` form.
    supplied: set[str] = field(default_factory=set)
    # Addresses that appeared verbatim in what the model read.
    links: set[str] = field(default_factory=set)
    # What the model wrote that may name a host, and whether it has typed words of its own into a page.
    written: set[str] = field(default_factory=set)
    wrote_on_page: bool = False
    # What the agent has typed and the user has not yet agreed to send.
    typed: set[str] = field(default_factory=set)
    # When, by the monotonic clock, a page may save that by itself.
    autosave_due: float = 0
    # The running skill's or agent's tool list.
    allowed_tools: frozenset[str] | None = None
    # What the user allowed for this task, and the identities of the rules that stand for good.
    grants: set[str] = field(default_factory=set)
    rules: set[tuple[str, str, str]] = field(default_factory=set)
    batch: Batch | None = None
    cdp_enabled: bool = False
    secrets: list[SecretInfo] = field(default_factory=list)
    # By placeholder.
    secret_values: dict[str, str] = field(default_factory=dict, repr=False)
    # Passwords and the like that the model spelt out. It knows them already, but nothing stored may.
    typed_secrets: set[str] = field(default_factory=set, repr=False)
    # Those whose call was refused. Cards show them, or any text could be blanked by trying it as a password.
    never_typed: set[str] = field(default_factory=set, repr=False)
    # Origins that the call in progress may go to, and "*" if its card covers the writes that it starts.
    covered: list[str] = field(default_factory=list)
    rejections: int = 0

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, Granted(value, self) if name == "granted" else value)

    def supply(self, values: Iterable[str]) -> None:
        self.supplied |= {plain(value) for value in values} - {""}

    def reveal(self, step: Step) -> str:
        """What to type for a step that the guard has cleared: its text, or the saved secret that this stands for."""
        return step.text if why_misused(step, self.secrets) else self.secret_values.get(step.text, step.text)

    def hidden_from_model(self) -> dict[str, str]:
        return {value: placeholder for placeholder, value in self.secret_values.items()}

    def hidden_from_record(self) -> dict[str, str]:
        return dict.fromkeys(self.typed_secrets, MASK) | self.hidden_from_model()

    def is_blocked(self, origin: str) -> bool:
        labels = host_of(origin).split(".")
        return any(("blocked", ".".join(labels[start:]), "") in self.rules for start in range(len(labels)))

    def is_users(self, text: str) -> bool:
        """Whether the user wrote this themselves."""
        wanted = plain(text)
        return not wanted or wanted in self.supplied or has_phrase(plain(self.user_text), wanted)


def plain(text: str) -> str:
    return " ".join(text.casefold().split())


def has_phrase(text: str, phrase: str) -> bool:
    """Whole words only, or any message would spell out anything, letter by letter."""
    return phrase in text and bool(re.search(rf"(?<![a-z0-9]){re.escape(phrase)}(?![a-z0-9])", text))
