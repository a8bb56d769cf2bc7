"""Skill files as people write them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skills_ref import validate
from skills_ref.parser import parse_frontmatter

from pie_host.protocol.errors import PieError
from pie_host.protocol.paths import bundled
from pie_host.protocol.skills import FirstAction, Skill
from pie_host.skills.discovery import load_skills
from pie_host.skills.document import parse_skill, render_skill
from pie_host.skills.listing import PROMPT_SHARE, format_skills_for_prompt, suits_url

DESCRIPTION = 'description: "Use when: an order is late"'
TOOLS = "allowed-tools: read_page click"
SCHEMA = """metadata:\n  parameters: '{"type": "object", "properties": {"days": {"type": "integer", "default": 7}}}'"""
CLEAN = f"---\nname: late-order\n{DESCRIPTION}\n{TOOLS}\n{SCHEMA}\n---\n\nChase it.\n\n---\n\nBe kind.\n"
YAML_SCHEMA = "parameters:\n  type: object\n  properties:\n    days:\n      type: integer\n      default: 7"
VARIANTS = {
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank lines first": "\n\n" + CLEAN,
    "spaces after the fence": CLEAN.replace("---\n", "---  \n", 2),
    "unquoted colon": CLEAN.replace(DESCRIPTION, "description: Use when: an order is late"),
    "unquoted colon, wrapped": CLEAN.replace(DESCRIPTION, "description: Use when: an order\n  is late"),
    "folded": CLEAN.replace(DESCRIPTION, "description: >-\n  Use when: an order\n  is late"),
    "unknown keys": CLEAN.replace(TOOLS, f"{TOOLS}\nversion: 1.10\nargument-hint: [order] [days]\ntags: [a, b]"),
    "no-break spaces": CLEAN.replace(TOOLS, TOOLS.replace(" ", "\xa0")),
    "comment": CLEAN.replace(TOOLS, f"# Few tools\n{TOOLS}"),
    "capitals": CLEAN.replace("name: late-order", "Name: Late Order"),
    "underscore": CLEAN.replace("late-order", "late_order"),
    "no name": CLEAN.replace("name: late-order\n", ""),
    "commas": CLEAN.replace(TOOLS, "allowed-tools: read_page, click"),
    "inline list": CLEAN.replace(TOOLS, 'allowed_tools: ["read_page", click]'),
    "block list": CLEAN.replace(TOOLS, "allowedTools:\n  - read_page\n  - click"),
    "tab indent": CLEAN.replace(TOOLS, "tools:\n\t- read_page\n\t- click"),
    "schema in YAML": CLEAN.replace(SCHEMA, YAML_SCHEMA),
}


def load_one(folder, text):
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_skills([folder])


@pytest.mark.parametrize("text", [CLEAN, *VARIANTS.values()], ids=["clean", *VARIANTS])
def test_ordinary_variants_load_the_same(tmp_path, text):
    found = load_one(tmp_path / "late-order", text)
    assert not found.diagnostics
    [skill] = found.skills
    assert (skill.name, skill.description) == ("late-order", "Use when: an order is late")
    assert (skill.tools, skill.template) == (["read_page", "click"], "Chase it.\n\n---\n\nBe kind.")
    assert skill.parameters["properties"] == {"days": {"type": "integer", "default": 7}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Just words", "no front matter"),
        ("---\nname: a\ndescription: b\n", "never closed"),
        ("---\nname: a\n---\nBody", "no description"),
        ("---\nname: a\ndescription: b\nstray words\nc: d\n---\n", "not valid YAML near line"),
        ("---\ndescription: b\nparameters: '{oops'\n---\n", "must be a JSON object"),
        ("---\ndescription: b\nparameters:\n  city: string\n---\n", "JSON Schema such as"),
        ("---\ndescription: b\nverify: maybe\n---\n", "true or false"),
        ("---\ndescription: b\nx:\n  - &a [1]\n  - *a\n---\n", "alias"),
        ("---\ndescription: b\nx:\n  " + "[" * 50_000 + "\n---\n", "nest"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN + "x" * 2**20, "larger than 1 MB"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_bad_file_is_named_with_its_cause_and_the_others_load(tmp_path, write_skill, text, cause):
    write_skill("good", root=tmp_path)
    load_one(tmp_path / "bad", text)
    found = load_skills([tmp_path])
    assert list(found.by_name) == ["good"]
    [problem] = found.diagnostics
    assert problem.path == str(tmp_path / "bad/SKILL.md")
    assert cause in problem.message


def test_discovery(tmp_path, write_skill):
    write_skill("deep", root=tmp_path / ".claude/a/b", files={"references/notes.md": "x", ".env": "secret"})
    write_skill("ignored", root=tmp_path / "node_modules")
    write_skill("deep", root=tmp_path / "twin")
    (tmp_path / "loose_one.md").write_text("---\ndescription: Loose\n---\nHi")
    (tmp_path / "README.md").write_text("# About")
    (tmp_path / "twin/notes.md").write_text("Not at the top, so not a skill")
    (tmp_path / "twin/loop").symlink_to(tmp_path)
    found = load_skills([tmp_path, tmp_path / "missing"])
    assert {skill.name: skill.files for skill in found.skills} == {"deep": ["references/notes.md"], "loose-one": []}
    taken, missing = map(str, found.diagnostics)
    assert "twin" in taken and "is taken by" in taken
    assert "missing: There is no such folder" in missing


def test_edits_on_disk_are_noticed(library, write_skill):
    folder = write_skill("a", body="One")
    assert library.get("a").template == "One"
    write_skill("a", body="Two", files={"scripts/main.py": "1"})
    assert (library.get("a").template, library.get("a").script) == ("Two", "1")
    (folder / "SKILL.md").unlink()
    assert "a" not in library.catalogue().by_name


def test_built_in_skills_are_valid():
    found = load_skills([bundled("skills")])
    assert not found.diagnostics
    assert [problem for skill in found.skills for problem in validate(skill.folder)] == []


awkward = st.lists(
    st.sampled_from([*"-:#'\"\\{[&*\n é中😀\x7f\x85", "---", "no", "author: user"]) | st.text(max_size=3)
)


@settings(deadline=None, max_examples=150, derandomize=True)
@given(awkward.map("".join))
def test_any_text_survives_being_written(text):
    line = " ".join(f"{text}x".split())
    skill = Skill(
        name="007",
        description=line,
        template=f"---\n{text}.",
        parameters={"type": "object", "description": text},
        tools=[],
        first_action=FirstAction(tool="click", arguments={"target": text}),
        author="agent",
        kept={"license": text, "note": text},
    )
    written = render_skill(skill)
    assert parse_skill(written, "") == skill
    assert parse_frontmatter(written)[0]["description"] == line


@settings(deadline=None, max_examples=300, derandomize=True)
@given(
    st.lists(st.sampled_from(["\nparameters:", "\ntools:", "\nmetadata:", "\nverify:", "\n  ", " a", *' :-?[]{}!"\t']))
)
def test_any_front_matter_loads_or_is_refused(pieces):
    try:
        assert parse_skill(f"---\ndescription: d\n{''.join(pieces)}\n---\n", "a").name == "a"
    except PieError as error:
        assert error.code == "invalid"


@pytest.mark.parametrize("description", ["Short", "Long words " * 90, "很长的说明" * 200])
def test_the_listing_is_bounded(description):
    listing = format_skills_for_prompt(Skill(name=f"skill-{n}", description=description) for n in range(500))
    assert len(listing.encode()) < PROMPT_SHARE + 200
    assert f"searches {500 - listing.count('- skill-')} more" in listing


@pytest.mark.parametrize(
    ("pattern", "url", "suits"),
    [
        ("shop.test", "https://www.shop.test/cart", True),
        ("shop.test/orders/*", "http://shop.test:8000/orders/7?a=b", True),
        ("shop.test/orders", "https://shop.test/orders?page=2", True),
        ("*://*.shop.test/*", "https://shop.test/", True),
        ("shop.test/orders/*", "https://shop.test/cart", False),
        ("https://shop.test/*", "http://shop.test/", False),
        ("*.shop.test/*", "https://other.test/a.shop.test/b", False),
        ("shop.test", "https://shop.test.other.test/", False),
        ("*", "chrome://settings", False),
    ],
)
def test_url_patterns(pattern, url, suits):
    assert suits_url(Skill(name="a", description="b", urls=[pattern]), url) is suits
