"""`decide`: pure, and the strictest verdict wins."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pie_host.guard.state import GuardState
from pie_host.protocol.facts import Action, Facts, Step

COMMIT_WORDS = re.compile(
    r"\b(send|pay|buy|purchase|place order|checkout|delete|remove|publish|post|submit|transfer)\b"
    r"|发送|支付|付款|购买|下单|删除|移除|发布|发表|提交|转账",
    re.IGNORECASE,
)
FIELD_KINDS = {"password": "a password", "payment": "a payment", "email": "an email", "code": "a one-time code"}


@dataclass(frozen=True)
class Reason:
    rule: str
    text: str
    # The origin that approving grants.
    origin: str | None = None


@dataclass(frozen=True)
class Allow:
    pass


@dataclass(frozen=True)
class Ask:
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Deny:
    reason: str


def decide(action: Action, facts: Facts, state: GuardState) -> Allow | Ask | Deny:
    for step in facts.steps:
        if step.url and step.url.scheme not in ("http", "https"):
            return Deny(f"Only http and https addresses can be opened, not {step.url.scheme}:.")
        if step.url and step.url.has_credentials:
            return Deny("An address that carries a user name or password cannot be opened.")
    reasons = dict.fromkeys(reason for step in facts.steps for reason in _reasons(step, state))
    return Ask(tuple(reasons)) if reasons else Allow()


def _reasons(step: Step, state: GuardState) -> Iterator[Reason]:
    element = step.element
    if element and (step.verb == "click" or (step.verb == "key" and step.text == "Enter")):
        form = element.submits
        same_origin = form and form.action and step.place and form.action.origin == step.place.origin
        if form and not (form.method == "get" and form.is_search and same_origin):
            yield Reason("commit", "It submits a form.")
        elif not form and COMMIT_WORDS.search(element.name):
            yield Reason("commit", f'The control says "{element.name}".')
    if step.verb == "confirm":
        yield Reason("commit", f'The page asks: "{step.text}"')
    if element and element.sensitive and step.verb in ("type", "key"):
        yield Reason("sensitive", f'"{element.name}" is {FIELD_KINDS[element.sensitive]} field.')
    for origin in (step.place and step.place.origin, step.url and step.url.origin):
        if origin and origin not in state.granted:
            yield Reason("reach", f"{origin} is outside this task.", origin)
    if step.asks:
        yield Reason("other", step.asks)
