"""An approval is bound to the document, the elements and the values that its card showed."""

from collections.abc import Mapping

from pie_host.guard.secrets import MASK
from pie_host.guard.state import plain
from pie_host.protocol.base import Json
from pie_host.protocol.facts import Facts


def as_shown(shown: Facts, now: Facts, typed_since: Mapping[str, str] | None = None) -> bool:
    """`typed_since` holds, by ref, what earlier calls on the same card have typed."""
    typed = typed_since or {}
    for step in now.steps:
        for field in step.element.submits.fields if step.element and step.element.submits else ():
            if field.ref in typed and plain(field.value) not in (plain(typed[field.ref]), MASK, "checked", "unchecked"):
                return False
    return _essence(shown, typed) == _essence(now, typed)


def _essence(facts: Facts, typed: Mapping[str, str]) -> list[Json]:
    steps = [step.model_dump() for step in facts.steps]
    for step in steps:
        # A title may tick with unread counts, and says nothing of what will happen.
        if step["place"]:
            del step["place"]["title"]
        if typed and step["element"] and (form := step["element"]["submits"]):
            form["fields"] = [field for field in form["fields"] if field["ref"] not in typed]
            del form["hidden"]  # Editors mirror what is typed into hidden fields.
    return steps
