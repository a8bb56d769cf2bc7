"""Turning a verdict into what the user reads."""

from pie_host.guard.policy import Ask
from pie_host.guard.state import GuardState
from pie_host.protocol.base import Json
from pie_host.protocol.cards import Card, CardDetail, CardTab
from pie_host.protocol.facts import Action, Facts

MASK = "••••••"


def build_card(action: Action, facts: Facts, verdict: Ask, state: GuardState) -> Card:
    places = {(step.place.tab, step.place.origin): step.place for step in facts.steps if step.place}
    origins = [place.origin for place in places.values()] + [s.url.origin for s in facts.steps if s.url]
    return Card(
        title=facts.summary,
        tool=action.tool,
        arguments=masked_arguments(action, facts),
        reasons=[reason.text for reason in verdict.reasons],
        origins=list(dict.fromkeys(origins)),
        details=_details(facts),
        tabs=[
            CardTab(title=place.title, origin=place.origin, outside=place.origin not in state.granted)
            for place in places.values()
        ],
    )


def masked_arguments(action: Action, facts: Facts) -> Json:
    secrets = _secrets(facts)

    def mask(value: object) -> object:
        if isinstance(value, dict):
            return {key: mask(inner) for key, inner in value.items()}
        return MASK if str(value) in secrets else value

    return {key: mask(value) for key, value in action.arguments.items()}


def _secrets(facts: Facts) -> set[str]:
    return {
        step.text
        for step in facts.steps
        if step.verb == "type" and step.element and step.element.sensitive not in (None, "email")
    }


def _details(facts: Facts) -> list[CardDetail]:
    """The form as it will be sent: its live values, overlaid with what this call types."""
    secrets = _secrets(facts)
    values: dict[str, CardDetail] = {}
    for step in facts.steps:
        if step.element and step.element.submits and step.verb in ("click", "key"):
            for field in step.element.submits.fields:
                values.setdefault(field.ref, CardDetail(label=field.label, value=field.value))
        elif step.element and step.verb in ("type", "select"):
            value = MASK if step.text in secrets else step.text
            values[step.element.ref] = CardDetail(label=step.element.name, value=value)
        if step.url:
            values[step.url.href] = CardDetail(label="Address", value=step.url.href)
    return [*values.values(), *(detail for step in facts.steps for detail in step.details)]
