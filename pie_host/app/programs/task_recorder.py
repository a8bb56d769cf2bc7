"""Noting a model's steps in terms that outlast the page's refs."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from pie_host.agent.gate import CallRecord, Gate
from pie_host.protocol.acting import Aim
from pie_host.protocol.base import Json
from pie_host.protocol.errors import PieError
from pie_host.protocol.programs import CheckPage
from pie_host.protocol.recordings import MAX_STEPS, DescribeElements, Landmark, RecordedStep
from pie_host.tools.checks import page_state
from pie_host.tools.context import Context
from pie_host.tools.forms import Value, find_field
from pie_host.tools.registry import Output, Plan, Tool
from pie_host.tools.targets import REF, Target, find

RECORDED = (
    "navigate", "open_tab", "click", "type_text", "select", "fill_form", "press_key", "upload", "drag", "extract",
    "run_python",
)  # fmt: skip
HAS_REF = re.compile(r"""["'](f\d+)?e\d+["']""")


class TaskRecorder:
    def __init__(self, gate: Gate) -> None:
        self.steps: list[RecordedStep] = []
        # The tools that succeeded, also inside run_python.
        self.tools: set[str] = set()
        # False once the task has done something that a script could not repeat.
        self.complete = True
        self.committed = False
        self._context = gate.context
        self._pending: list[RecordedStep] = []
        self._near: Target | None = None
        # Those of the call's targets that its plan found and no step has taken yet.
        self._found: list[Target] = []
        self._in_script = False
        gate.tools |= {name: self._watched(gate.tools[name]) for name in RECORDED if name in gate.tools}
        gate.observers.append(self._note)

    def _watched(self, tool: Tool) -> Tool:
        async def plan(context: Context, arguments: Json) -> Plan:
            planned = await tool.plan(context, arguments)
            if context.strict or self._in_script or not self.complete:
                return planned

            async def run() -> Output:
                self._pending = await self._describe(tool.name, arguments, planned)
                self._in_script = tool.name == "run_python"
                try:
                    return await planned.run()
                finally:
                    self._in_script = False

            return replace(planned, run=run)

        return replace(tool, plan=plan, schema=lambda: tool.spec.parameters)

    def _note(self, record: CallRecord) -> None:
        name, ok = record.action.tool, record.result.ok
        if self._context.strict:
            return
        self.committed |= record.committed
        if ok:
            self.tools.add(name)
        if self._in_script:
            return
        pending, self._pending = self._pending, []
        if ok and name in RECORDED:
            self.steps += pending
            # Each step keeps the lines of its page, which a long task must not pile up.
            self.complete &= len(self.steps) <= MAX_STEPS
        elif ok and (record.action.effect == "act" or name in ("activate_tab", "run_skill")):
            self.complete = False
        elif pending and name == "fill_form":
            # The fields before the fault were filled, and the model will not fill them again.
            held = record.result.data.get("values", {}) if isinstance(record.result.data, dict) else {}
            names = {label.rpartition(" › ")[2] for label in held}
            given = [step for step in pending if step.kind == "upload" and f"given {step.value}" in record.result.text]
            self.steps += [
                s for s in pending if s in given or (s.kind == "fill" and s.target and s.target.name in names)
            ]

    async def _describe(self, tool: str, arguments: Json, plan: Plan) -> list[RecordedStep]:
        arguments = {key: value for key, value in arguments.items() if value is not None}
        self._found = list(plan.targets)
        match tool:
            case "fill_form":
                steps = await self._form(arguments["fields"], arguments.get("submit"))
            case "type_text":
                steps = [await self._on("fill", arguments["target"], "type", str(arguments["text"]))]
                steps += [RecordedStep(kind="press_key", value="Enter", target=steps[0].target)] * bool(
                    arguments.get("enter")
                )
                self.complete &= not arguments.get("append")
            case "select":
                option = arguments["option"]
                value = list(map(str, option)) if isinstance(option, list) else str(option)
                steps = [await self._on("fill", arguments["target"], "select", value)]
            case "click":
                steps = [await self._on("click", arguments.pop("target"), "click")]
                steps[0].arguments = arguments
                self.complete &= "at" not in arguments
            case "upload":
                steps = [await self._on("upload", arguments["target"], "upload")]
            case "drag":
                steps = [await self._on("drag", arguments["target"], "click")]
                if arguments.keys() == {"target", "to"}:
                    steps[0].to = (await self._on("drag", arguments["to"], "click")).target
                else:
                    self.complete = False
            case "press_key":
                key, target = str(arguments.pop("key")), arguments.pop("target", None)
                steps = [
                    await self._on("press_key", target, "click", key)
                    if target
                    else RecordedStep(kind="press_key", value=key)
                ]
                steps[0].arguments = arguments
            case _:
                if arguments.get("url") not in (None, "back", "forward"):
                    arguments["url"] = next((step.url.href for step in plan.facts.steps if step.url), arguments["url"])
                self.complete &= not HAS_REF.search(str(arguments))
                steps = [RecordedStep(kind="call", tool=tool, arguments=arguments)]
        before = await page_state(self._context, CheckPage(with_lines=True))
        return [step.model_copy(update={"before": before}) for step in steps]

    async def _form(self, fields: Json, submit: str | None) -> list[RecordedStep]:
        self._near = None
        values = {label: value if isinstance(value, bool | list) else str(value) for label, value in fields.items()}
        steps: list[RecordedStep] = []
        # One request usually describes every field, where one for each would take as many times as long.
        if targets := list(takewhile(lambda each: each.frame is self._found[0].frame, self._found[: len(values)])):
            with suppress(PieError):
                landmarks = await targets[0].frame.call(DescribeElements(refs=[each.element.ref for each in targets]))
                found = zip(values.items(), targets, landmarks, strict=False)
                steps = [
                    self._step(_kind_of_field(target), label, value, target, landmark)
                    for (label, value), target, landmark in found
                ]
                del self._found[: len(steps)]
        steps += [await self._on("fill", label, "fill", value) for label, value in list(values.items())[len(steps) :]]
        return [*steps, await self._on("click", submit, "click", near=self._near)] if submit else steps

    async def _on(self, kind: str, label: str, aim: Aim, value: Value = "", near: Target | None = None) -> RecordedStep:
        label, choice = str(label), value if kind == "fill" and isinstance(value, str) else None
        try:
            if self._found:
                target = self._found.pop(0)
            elif aim == "fill":
                target = await find_field(self._context, label, value)
            else:
                target = await find(self._context, label, aim, near=near, choice=choice)
            [landmark] = await target.frame.call(DescribeElements(refs=[target.element.ref]))
        except PieError:
            # A field that appears only once an earlier one is set is not there to look at.
            self.complete &= not REF.fullmatch(label)
            landmark = Landmark(name=label, role="button" * (kind == "click"), verbatim=True)
            return RecordedStep.model_validate({"kind": kind, "target": landmark, "value": value})
        return self._step(_kind_of_field(target) if aim == "fill" else kind, label, value, target, landmark)

    def _step(self, kind: str, label: str, value: Value, target: Target, landmark: Landmark) -> RecordedStep:
        self._near = target
        if landmark.role == "radio" and not landmark.within and isinstance(value, str) and kind == "fill":
            landmark.within = "" if REF.fullmatch(label) or label == landmark.name else label
        details = {"kind": kind, "target": landmark, "value": value, "origin": target.place.origin}
        return RecordedStep.model_validate(details)


def _kind_of_field(target: Target) -> str:
    return "upload" if target.handling in ("file", "press") else "fill"
