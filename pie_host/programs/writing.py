"""Writing recorded steps as a short script."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import chain, count

from pie_host.programs.source import fold
from pie_host.protocol.base import Json
from pie_host.protocol.programs import PageState
from pie_host.protocol.recordings import Landmark, RecordedStep

LINE_WIDTH = 100
SHORTEST_EXPECTED = 4
# A shorter value turns up in labels by chance.
SHORTEST_SOUGHT = 3
REPEATS = re.compile(r"confirm|repeat|again|确认", re.IGNORECASE)
VARYING_PART = re.compile(r"[^/#]*\d[^/#]*")
SECRET = re.compile(r"\{\{secret:[^{}]*\}\}")
BY_HAND = {
    "drag": 'Do the drag on "{name}" yourself, then continue.',
    "click": 'Click in "{name}" yourself, then continue.',
    "type": 'Fill in "{name}" yourself, then continue.',
    "format": 'Format the text in "{name}" yourself, then continue.',
    "paste": 'Paste the file into "{name}" yourself, then continue.',
}

Speller = Callable[[str, str, str], str]


@dataclass
class Password:
    origin: str
    value: str = field(repr=False)


class Writer:
    def __init__(self, spell: Speller, known: Mapping[str, object] | None = None, old_script: str = "") -> None:
        """A repair is given the inputs of its run and the `old_script`, whose constants stay constants."""
        self.lines: list[str] = []
        self.tools: list[str] = []
        self.properties: dict[str, Json] = {}
        # By the placeholder that stands in the script until the password is saved.
        self.passwords: dict[str, Password] = {}
        self._spell = spell
        self._values: dict[str, object] = {}
        # The inputs' folded names, and their names by folded value.
        self._taken: set[str] = set()
        self._holding: defaultdict[str, list[str]] = defaultdict(list)
        for name, value in (known or {}).items():
            self._add_input(name, value)
        self._known = set(self._values)
        self._old_script = old_script
        self._fields: dict[str, str] = {}
        self._last_label = "Choice"
        self._uploads = 0

    def write(self, steps: list[RecordedStep], end: PageState | None) -> str:
        steps = _without_redone(steps)
        self._uploads = sum(step.kind == "upload" for step in steps)
        for step, after in zip(steps, [*(step.before for step in steps[1:]), end], strict=True):
            self._step(step)
            if step.kind in ("click", "press_key") and step.before and after:
                self._expect(step, step.before, after, last=step is steps[-1])
        self._flush()
        return "".join(f"{line}\n" for line in self.lines)

    def without_inputs(self, text: str) -> str:
        """`text` with the name of each input, and of any password, where its value stood."""
        for password in self.passwords.values():
            text = text.replace(password.value, "<password>") if password.value else text
        names = {value: f"<{name}>" for name, value in self._values.items() if isinstance(value, str) and value}
        return "".join(names.get(part, part) for part in self._split_at_values(text))

    def _step(self, step: RecordedStep) -> None:
        target = step.target
        if step.kind == "fill" and target:
            self._fill(step, target)
        elif step.kind == "click" and target and self._fields and target.role == "button" and not step.arguments:
            self._flush(f"submit={self._target(target)}")
        else:
            self._flush()
            self._act(step)
        self._last_label = (target and target.role != "option" and _label(target.name)) or self._last_label

    def _act(self, step: RecordedStep) -> None:
        match step:
            case RecordedStep(kind="click", target=Landmark() as target):
                self._call("click", self._target(target), **step.arguments)
            case RecordedStep(kind="drag", target=Landmark() as target, to=Landmark() as to):
                self._call("drag", self._target(target), f"to={self._target(to)}")
            case RecordedStep(kind="upload", target=Landmark() as target):
                name = self._new_parameter(_label(target.caption or target.name) or "File", "", target.within)
                # With no name given, the one file that is attached is meant.
                files = f"params[{_literal(name)}]" if self._uploads > 1 else f"params.get({_literal(name)}, [])"
                self._call("upload", self._target(target), files)
            case RecordedStep(kind="by_hand"):
                self._call("ask_user", _literal(request_for(step)), options=["Continue"])
            case RecordedStep(kind="press_key"):
                where = [f"target={self._target(step.target)}"] if step.target else []
                self._call("press_key", _literal(step.value), *where, **step.arguments)
            case RecordedStep(tool="run_python"):
                self.lines.append(step.arguments["code"].strip("\n"))
            case _:
                url = [_literal(step.arguments["url"])] if "url" in step.arguments else []
                self._call(step.tool, *url, **{key: value for key, value in step.arguments.items() if key != "url"})

    def _fill(self, step: RecordedStep, target: Landmark) -> None:
        label, value = _label(target.name), step.value
        key = _literal(label) if label and not target.within else self._target(target, role="")
        if target.verbatim:
            key = _literal(target.name)
        if target.role == "radio" and target.within:
            key, text = _literal(_label(target.within)), self._parameter(_label(target.within), target.name)
        elif target.role == "radio" or (isinstance(value, str) and SECRET.fullmatch(value)):
            text = _literal(value)
        elif target.sensitive == "password":
            password = Password(step.origin, str(value))
            known = (name for name, saved in self.passwords.items() if saved == password)
            placeholder = next(known, "{{secret:password" + "-2" * len(self.passwords) + "}}")
            self.passwords[placeholder] = password
            text = _literal(placeholder)
        else:
            text = self._parameter(label or "Text", value, target.within)
        self._fields[key] = text

    def _parameter(self, label: str, value: object, section: str = "") -> str:
        same = self._holding[fold(value)] if value else []
        reused = [name for name in same if fold(name) == fold(label)]
        if not isinstance(value, bool):
            reused += [name for name in same if name in self._known or REPEATS.search(label)]
        if reused:
            return f"params[{_literal(reused[0])}]"
        if isinstance(value, str) and _literal(value) in self._old_script:
            return _literal(value)
        return f"params[{_literal(self._new_parameter(label, value, section))}]"

    def _new_parameter(self, label: str, value: object, section: str) -> str:
        choices = chain([label, f"{_label(section)} {label}".strip()], (f"{label} {n}" for n in count(2)))
        name = next(choice for choice in choices if fold(choice) not in self._taken)
        self._add_input(name, value)
        self.properties[name] = {"type": {bool: "boolean", list: "array"}.get(type(value), "string")}
        if isinstance(value, bool):
            self.properties[name]["default"] = value
        return name

    def _add_input(self, name: str, value: object) -> None:
        self._values[name] = value
        self._taken.add(fold(name))
        self._holding[fold(value)].append(name)

    def _target(self, target: Landmark, role: str | None = None) -> str:
        if target.verbatim:
            return _literal(target.name)
        role = target.role if role is None else role
        is_field = target.role in ("textbox", "searchbox", "combobox") or not role
        name = _literal(target.name) if is_field else self._with_inputs(target.name)
        if role == "option" and not name.startswith("params["):
            # Which suggestion or option is right differs from run to run.
            name = self._parameter(self._last_label, target.name, "Chosen")
        within = self._with_inputs(target.within)
        if (name, within) == (_literal(target.name), _literal(target.within)):
            return _literal(self._spell(target.name, role, target.within))
        parts = [name, *[f"role={_literal(role)}"] * bool(role), *[f"within={within}"] * bool(target.within)]
        return f"exact({', '.join(parts)})"

    def _with_inputs(self, text: str) -> str:
        """An expression for `text`, in which the values typed so far are the inputs that they came from."""
        names = {str(value): name for name, value in self._values.items() if isinstance(value, str) and value}
        if text in names:
            return f"params[{_literal(names[text])}]"
        parts = [part for part in self._split_at_values(text) if part]
        return " + ".join(f"params[{_literal(names[p])}]" if p in names else _literal(p) for p in parts) or '""'

    def _split_at_values(self, text: str) -> list[str]:
        values = [value for value in self._values.values() if isinstance(value, str) and len(value) >= SHORTEST_SOUGHT]
        pattern = "|".join(map(re.escape, sorted(values, key=len, reverse=True)))
        return re.split(rf"(?<![A-Za-z0-9])({pattern})(?![A-Za-z0-9])", text) if values else [text]

    def _expect(self, step: RecordedStep, before: PageState, after: PageState, *, last: bool) -> None:
        """A step that is followed by another is also checked by that one's target."""
        checks = {}
        moved = after.path != before.path
        if moved:
            checks["page"] = self._path_pattern(after.path)
        if last or (step.target and step.target.submits):
            shown = {*before.messages, *before.lines}
            news = [line for line in after.messages if line not in shown]
            lines = [line for line in after.lines if line not in shown]
            # Many new lines are results, which differ from run to run. One or two are a message.
            news += lines if not moved and len(lines) <= 2 else []
            if text := next(filter(None, map(self._constant_words, news)), ""):
                checks["text"] = text
        if checks:
            self._call("expect", **checks)

    def _path_pattern(self, path: str) -> str:
        values = [re.sub(r"\W+", "", fold(value)) for value in self._values.values() if isinstance(value, str)]

        def varies(part: str) -> bool:
            plain = re.sub(r"%..|\W+", "", part.lower())
            return bool(VARYING_PART.fullmatch(part)) or any(len(v) >= SHORTEST_SOUGHT and v in plain for v in values)

        return "/".join("*" if varies(part) else part for part in path.split("/"))

    def _constant_words(self, line: str) -> str:
        """The longest stretch of a message that holds no input, number or quotation."""
        outside = [piece for part in self._split_at_values(line)[::2] for piece in re.split(r"“.*?”|\".*?\"", part)]
        pieces = [piece for part in outside for piece in re.split(r"\S*\d\S*|[.,:;!?。，：！]", part)]
        longest = max((piece.strip(" “”\"'()") for piece in pieces), key=len)[:60]
        return longest if len(longest.encode()) >= SHORTEST_EXPECTED else ""

    def _flush(self, *submit: str) -> None:
        if not self._fields:
            return
        entries = [f"{key}: {value}" for key, value in self._fields.items()]
        self._fields = {}
        fields = "{" + ", ".join(entries) + "}"
        if len(fields) + len("".join(submit)) > LINE_WIDTH - len("fill_form(, )"):
            fields = "{\n" + "".join(f"    {entry},\n" for entry in entries) + "}"
        self._call("fill_form", fields, *submit)

    def _call(self, tool: str, /, *arguments: str, **named: object) -> None:
        self.tools += [tool] * (tool not in self.tools)
        self.lines.append(f"{tool}({', '.join([*arguments, *(f'{k}={_literal(v)}' for k, v in named.items())])})")


def request_for(step: RecordedStep) -> str:
    """What a script asks of the user where it cannot repeat their step."""
    return BY_HAND[str(step.value)].format(name=step.target.name[:60] if step.target else "")


def _without_redone(steps: list[RecordedStep]) -> list[RecordedStep]:
    kept: list[RecordedStep] = []
    for step in steps:
        while kept and _redone(kept[-1], step):
            kept.pop()
        kept.append(step)
    return kept


def _redone(step: RecordedStep, following: RecordedStep) -> bool:
    """Whether the next step includes this one, or sets the same field again."""
    if step.kind == "by_hand":
        return (following.kind, following.value, following.target) == (step.kind, step.value, step.target)
    if step.kind == "click" and not step.arguments and step.target == following.target:
        return following.kind == "upload" or following.arguments.get("how") == "double"
    if not (step.kind == following.kind == "fill" and step.target and following.target):
        return False
    same_group = step.target.role == following.target.role == "radio" and step.target.within == following.target.within
    return step.target == following.target or (same_group and bool(step.target.within))


def _label(name: str) -> str:
    return re.sub(r"[\s:：*]+$", "", name)


def _literal(value: object) -> str:
    """Python source for a value. Text from a page stays inside its quotes."""
    text = repr(value)
    return (
        json.dumps(value, ensure_ascii=False)
        if isinstance(value, str) and value.isprintable() and '"' not in value
        else text
    )
