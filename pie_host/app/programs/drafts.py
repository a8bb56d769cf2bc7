"""From recorded steps to a skill that can be offered."""

import ast
import difflib
import re
from dataclasses import dataclass, field

from pie_host.guard.commits import opens_with_verb
from pie_host.programs.source import Source, fold
from pie_host.programs.writing import Password, Writer
from pie_host.protocol.base import Json
from pie_host.protocol.programs import PageState
from pie_host.protocol.recordings import RecordedStep, Recording
from pie_host.protocol.skills import Skill
from pie_host.tools.targets import spell

JOINING_WORDS = {"a", "an", "the", "my", "and", "for", "to", "of", "on", "at", "from", "with"}
# What a model needs to finish a script's job when the page has changed.
REPAIR_TOOLS = ["navigate", "snapshot", "read_page", "click", "type_text", "select", "fill_form", "press_key", "scroll"]


@dataclass
class Draft:
    recording: Recording
    # Kept in memory until the skill is saved, by their placeholders in the script.
    passwords: dict[str, Password] = field(default_factory=dict)


@dataclass(frozen=True)
class Breakage:
    """Where a skill's script stopped."""

    skill: Skill
    params: Json
    line: int


def new_skill(steps: list[RecordedStep], end: PageState | None, purpose: str, tools: set[str]) -> Draft:
    """With no `purpose`, it is named after its last button."""
    while len(steps) > 1 and _only_leads_to(*steps[:2]):
        steps = steps[1:]
    first = steps[0]
    if not str(first.arguments.get("url", "")).startswith("http") and first.before:
        steps = [RecordedStep(kind="call", tool="navigate", arguments={"url": first.before.url}), *steps]
    writer = Writer(spell)
    script = writer.write(steps, end)
    site = Source(script).site
    pressed = [step.target.name for step in steps if step.kind == "click" and step.target]
    purpose = writer.without_inputs(purpose or f"{pressed[-1] if pressed else 'Task'} on {site.partition('//')[2]}")
    recording = Recording(
        name=_name_for(purpose),
        description=" ".join(purpose.split())[:200],
        script=script,
        parameters=_schema({}, writer.properties),
        tools=list(dict.fromkeys([*writer.tools, *sorted(tools), *REPAIR_TOOLS])),
        urls=[f"{site}/*"] if site else [],
    )
    return Draft(recording, writer.passwords)


def _name_for(purpose: str) -> str:
    words = re.findall(r"[^\W_]+", purpose.partition("<")[0].lower())[:3]
    while words and words[-1] in JOINING_WORDS:
        words.pop()
    return "-".join(words)[:40] or "my-skill"


def repaired(breakage: Breakage, steps: list[RecordedStep], end: PageState | None) -> Draft | None:
    """The script up to the step that failed, and then the model's steps. None where that would lose something."""
    skill = breakage.skill
    old = Source(skill.script or "")
    statements = ast.parse(old.text).body
    failed = next((node for node in statements if node.lineno <= breakage.line <= (node.end_lineno or 0)), None)
    if not isinstance(failed, ast.Expr):
        return None  # Inside a loop or a branch, one pass says too little.
    writer = Writer(spell, breakage.params, old.text)
    script = "".join(old.text.splitlines(keepends=True)[: failed.lineno - 1]) + writer.write(steps, end)
    if set(map(fold, old.required)) - set(map(fold, Source(script).required)):
        return None
    diff = difflib.unified_diff(old.text.splitlines(), script.splitlines(), lineterm="")
    recording = Recording(
        name=skill.name,
        description=skill.description,
        script=script,
        parameters=_schema(skill.parameters, writer.properties),
        tools=list(dict.fromkeys([*(skill.tools or REPAIR_TOOLS), *writer.tools])),
        replaces=skill.script,
        diff="\n".join(list(diff)[2:]),
    )
    return Draft(recording, writer.passwords)


def _only_leads_to(step: RecordedStep, following: RecordedStep) -> bool:
    """Whether it follows a link to an address that never varies, where the script can start instead."""
    link = step.target if step.kind == "click" and not step.arguments else None
    if not (link and following.before and link.link == following.before.url) or opens_with_verb(link.name):
        return False
    return bool(re.fullmatch(r"https?://[^/]+/[^\d?#]*", link.link)) and not link.within


def _schema(old: Json, properties: dict[str, Json]) -> Json:
    # None is `required`: a row may leave a cell blank.
    return old | {"type": "object", "properties": old.get("properties", {}) | properties} if properties else old
