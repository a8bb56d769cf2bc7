"""The requests that a task refused, which stay refused when a page tries them again."""

from dataclasses import dataclass

from pie_host.guard.state import GuardState
from pie_host.guard.writes import signature
from pie_host.protocol.facts import Action
from pie_host.protocol.holds import HeldRequest


@dataclass(frozen=True)
class Refusal:
    request: HeldRequest
    # The call that caused it. Repeating that call asks again, where the page's own retry does not.
    action: Action


class Refusals:
    def __init__(self) -> None:
        self._by_signature: dict[str, list[Refusal]] = {}

    def add(self, request: HeldRequest, action: Action, state: GuardState) -> None:
        self._by_signature.setdefault(signature(request, state), []).append(Refusal(request, action))

    def retried_by(self, request: HeldRequest, action: Action, state: GuardState) -> Refusal | None:
        for refusal in reversed(self._by_signature.get(signature(request, state), [])):
            if refusal.action is action:
                return refusal
            if request.method == "GET" or (request.caused and refusal.action == action):
                return None
            if not request.caused or (refusal.request.url, refusal.request.body) == (request.url, request.body):
                return refusal
        return None
