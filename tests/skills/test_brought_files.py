"""Skills as they come from repositories and from other agents."""

import json
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pie_host import Pie
from pie_host.protocol.errors import PieError
from pie_host.skills.archive import import_path, import_upload
from pie_host.skills.document import parse_skill, render_skill
from pie_host.skills.files import read_text
from pie_host.skills.params import build_params, fill_template, parse_arguments
from tests.support.inputs import fuzz, zipped

SKILL = "---\nname: report\ndescription: Write it\n---\nDo it."
KEYS = ["name", "description", "tools", "parameters", "urls", "verify", "first-action", "metadata", "author", "x"]
YAML = [
    *":-?[]{},\"'#|>&*!%\t\n a1",
    "\n  ",
    ": ",
    "!!int ",
    "!!bool ",
    "!!timestamp ",
    "!!binary ",
    "!!set ",
    "\\ud83d",
]
YAML += ["type: object", "properties: ", "required: ", "default: ", "2024-13-45", ".nan", "="]


def test_a_repositorys_zip_is_imported_without_its_clutter(library):
    clutter = {"repo/SECURITY.md": "# Reporting", **{f"repo/.git/objects/{n}": "" for n in range(10_001)}}
    assert import_upload(library, [("repo.zip", zipped({"repo/skills/report/SKILL.md": SKILL} | clutter))]) == [
        "report"
    ]


def test_an_import_says_what_it_cannot_open(library, tmp_path):
    (tmp_path / "skill.tar.gz").write_bytes(b"\x1f\x8b")
    with pytest.raises(PieError, match="Unpack it"):
        import_path(library, tmp_path / "skill.tar.gz")
    # Python would inflate this kind whole, whatever size it declares.
    with pytest.raises(PieError, match="unusual compression"):
        import_upload(library, [("a.zip", zipped({"SKILL.md": SKILL}, zipfile.ZIP_BZIP2))])


def test_the_limit_on_a_skills_text(tmp_path):
    (path := tmp_path / "SKILL.md").write_text(SKILL.ljust(1 << 20, "x"))
    assert parse_skill(read_text(path), "").name == "report"
    assert parse_skill(f"---\ndescription: d\ntools: {'a(' * 200_000}\n---\n", "a").tools == ["a"]
    path.write_text(SKILL.ljust((1 << 20) + 1, "x"))
    with pytest.raises(PieError, match="larger than 1 MB"):
        read_text(path)


@pytest.mark.parametrize("schema", ["{default: !!bool maybe}", json.dumps('{"type":' * 300 + "1" + "}" * 300)], ids=len)
def test_a_schema_that_would_break_the_whole_library_is_refused(schema):
    with pytest.raises(PieError, match=r"!! tag|nested too deeply"):
        parse_skill(f"---\ndescription: d\nparameters: {schema}\n---\n", "a")


def test_a_default_in_quotes_has_its_parameters_type():
    schema = '{"type": "object", "properties": {"week": {"type": "integer", "default": "3"}}}'
    assert build_params(parse_skill(f"---\ndescription: d\nparameters: {schema}\n---\n", "a"), {}) == {"week": 3}


async def test_a_model_is_told_how_to_go_on_and_can_read_any_reference(home, write_skill):
    folder = write_skill("report")
    (folder / "prices.ods").write_bytes((Path(__file__).parents[1] / "programs/saved/orders.ods").read_bytes())
    async with Pie.launch() as pie:
        for tool in ("read_skill", "run_skill"):
            missing = (await pie.call(tool, name="fill_in_form")).text
            assert "The skills are: " in missing and "report" in missing and "with your tools" in missing
        assert "Leave out file" in (await pie.call("read_skill", name="report", file="form.md")).text
        assert "José,North,00501" in (await pie.call("read_skill", name="report", file="prices.ods")).text


@fuzz
@given(st.dictionaries(st.sampled_from(KEYS), st.lists(st.sampled_from(YAML), max_size=8).map("".join)), st.booleans())
def test_any_front_matter_gives_a_skill_that_can_be_saved_or_a_refusal(fields, nested):
    lines = [f"{key}: {f'{{type: object, default: {value}}}' if nested else value}" for key, value in fields.items()]
    try:
        skill = parse_skill("\n".join(["---", "description: d", *lines, "---", "Body"]), "a")
    except PieError:
        return
    assert skill.model_dump_json()
    assert parse_skill(render_skill(skill), "a").description == skill.description


@fuzz
@given(st.lists(st.sampled_from([*"\"'“”= ,[]{}\n1a", "n=", "tags=", "on=", "NaN"]), max_size=12).map("".join))
def test_any_arguments_give_inputs_or_a_refusal(arguments):
    kinds = {"n": "number", "tags": "array", "on": "boolean", "text": "string"}
    skill = parse_skill(SKILL, "")
    skill.parameters = {"type": "object", "properties": {name: {"type": kind} for name, kind in kinds.items()}}
    with suppress(PieError):
        given, rest = parse_arguments(skill, arguments, {})
        assert fill_template(skill, build_params(skill, given), arguments, rest).startswith("Do it.")


def test_the_limit_on_an_import(library):
    def upload(size):
        return [("a.zip", zipped({"SKILL.md": SKILL, "big": bytes(size - len(SKILL))}, zipfile.ZIP_STORED))]

    with pytest.raises(PieError, match="50 MB"):
        import_upload(library, upload((50 << 20) + 1))
    assert import_upload(library, upload(50 << 20)) == ["report"]
