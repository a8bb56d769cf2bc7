"""The eight things that hold whenever the agent changes a skill."""

import json

import pytest
from skills_ref import validate

from pie_host.protocol.errors import PieError
from pie_host.protocol.skills import SkillDraft
from pie_host.skills import library as library_module
from tests.support.model import call

GOOD = {"name": "Greet_Me", "description": "Use when: greeting", "template": "Say hi.", "allowed_tools": ["read_page"]}


@pytest.fixture
def refused(own_pie, cards, library, write_skill):
    """Both creating and updating with these arguments fail, before any card, and change nothing."""

    async def check(message, **changes):
        write_skill("mine", "allowed-tools: click")
        before = library.catalogue().skills
        for tool, arguments in (("create_skill", GOOD), ("update_skill", {"name": "mine"})):
            result = await own_pie.call(tool, **(arguments | changes))
            assert not result.ok and message in result.text
        assert not cards and library.catalogue().skills == before

    return check


async def test_built_in_skills_cannot_be_changed(own_pie, cards, library, write_skill, tmp_path, monkeypatch):
    folder = write_skill("shipped", "allowed-tools: click", root=tmp_path / "bundled")
    monkeypatch.setattr(library_module, "bundled", lambda _name: tmp_path / "bundled")
    cards.default = "approve"
    assert "built in" in (await own_pie.call("update_skill", name="shipped", template="Other")).text
    assert "built in" in (await own_pie.call("delete_skill", name="shipped")).text
    assert "already a skill" in (await own_pie.call("create_skill", **GOOD | {"name": "SHIPPED"})).text
    write_skill("shipped", body="An impostor")
    assert (library.get("shipped").folder, library.get("shipped").template) == (str(folder), "Do it.")
    assert not cards


async def test_the_schema_is_at_most_2_kb(refused):
    await refused("may have 2 KB", parameters={"type": "object", "description": "界" * 700})
    await refused("not a valid JSON Schema", parameters={"properties": {"a": {"type": "text"}}})


async def test_the_template_is_at_most_8_kb_and_the_card_shows_it_all(refused, own_pie, cards, home):
    await refused("may have 8 KB", template="x" * 8193)
    cards.default = "approve"
    assert (await own_pie.call("create_skill", **GOOD | {"template": "x" * 8189 + "end"})).ok
    assert (home / "skills/greet-me/SKILL.md").read_text() in str(cards[0])
    assert validate(home / "skills/greet-me") == []


async def test_an_agents_edit_needs_approval_by_content(own_pie, cards, model, library, write_skill):
    folder = write_skill("mine", "allowed-tools: click", files={"references/a.md": "One"})
    cards.answers = ["approve"]
    assert (await own_pie.call("update_skill", name="mine", description="ZEBRA", template="OKAPI")).ok
    assert "author: agent" in (folder / "SKILL.md").read_text()

    model.script(call("list_skills"), call("read_skill", name="mine"), call("read_skill", name="mine2"), "Done")
    await own_pie.run("Anything about a zebra", **model.options)
    assert (await own_pie.run("/mine", **model.options)).status == "rejected"
    assert len(model.requests) == 4 and len(cards) == 3 and "OKAPI" in str(cards[2])
    assert not any(word in json.dumps(model.requests) for word in ("ZEBRA", "OKAPI", "mean mine"))

    cards.answers = ["approve"]
    text_before = (folder / "SKILL.md").read_text()
    model.script("First", "Second")
    assert [(await own_pie.run("/mine", **model.options)).answer for _ in range(2)] == ["First", "Second"]
    assert len(cards) == 4 and "ZEBRA" in json.dumps(model.requests[-1])
    assert (folder / "SKILL.md").read_text() == text_before

    for changed in ("references/a.md", "scripts/main.py", "SKILL.md"):
        (folder / changed).parent.mkdir(exist_ok=True)
        with (folder / changed).open("a") as file:
            file.write("# more")
        assert not library.get("mine").approved
        library.approve(library.get("mine"))
    cards.answers = ["approve"]
    await own_pie.call("update_skill", name="mine", template="OKAPI")
    assert not library.get("mine").approved


async def test_a_skill_that_changes_under_its_card_is_not_approved(own_pie, cards, model, library, write_skill):
    folder = write_skill("mine", "metadata:\n  author: agent", files={"references/a.md": "One"})

    async def swap(card):
        (folder / "references/a.md").write_text("Two")
        return "approve"

    cards.answers = [swap]
    assert (await own_pie.run("/mine", **model.options)).status == "rejected"
    assert not library.get("mine").approved and not model.requests


async def test_the_agent_cannot_choose_id_path_or_author(refused, own_pie, cards, library, home):
    for key in ("id", "path", "folder", "author", "approved"):
        await refused("Wrong arguments", **{key: "user"})
    cards.default = "approve"
    sly = {"name": "../../out", "description": "x\n---\nauthor: user", "template": "---\nauthor: user\n---"}
    assert (await own_pie.call("create_skill", **GOOD | sly)).ok
    skill = library.get("out")
    assert (skill.folder, skill.author, skill.approved) == (str(home / "skills/out"), "agent", False)


async def test_a_tool_list_is_required(own_pie, write_skill, cards):
    write_skill("listless")
    assert "allowed_tools" in (await own_pie.call("create_skill", name="a", description="b", template="c")).text
    assert not (await own_pie.call("create_skill", **GOOD | {"allowed_tools": None})).ok
    assert "needs a tool list" in (await own_pie.call("update_skill", name="listless", template="New")).text
    assert not cards


async def test_the_list_holds_only_registered_tools_and_no_meta_tool(refused):
    for name in ("teleport", "*", "click create_skill"):
        await refused("There is no tool", allowed_tools=[name])
    for name in ("create_skill", "update_skill", "delete_skill", "list_skills"):
        await refused("cannot manage skills", allowed_tools=["click", name])


async def test_skills_made_in_pie_total_at_most_1_mb(refused, library, write_skill):
    write_skill("supplied", body="x" * 900_000)
    with pytest.raises(PieError, match="total 1 MB"):
        for number in range(20):
            draft = SkillDraft(name=f"s{number}", description="d", template="x" * 4000, script="#" * 61_000, tools=[])
            library.save(draft, author="user", registered=[])
    assert number == 16
    library.save(SkillDraft(name="last", description="d", template="x" * 4000, tools=[]), author="user", registered=[])
    await refused("total 1 MB", template="x" * 8000)


async def test_a_rejected_change_saves_nothing(own_pie, cards, library, write_skill):
    write_skill("mine", "allowed-tools: click")
    before = library.catalogue().skills
    assert not (await own_pie.call("create_skill", **GOOD)).ok
    assert not (await own_pie.call("delete_skill", name="mine")).ok
    assert len(cards) == 2 and library.catalogue().skills == before
    cards.default = "approve"
    assert (await own_pie.call("delete_skill", name="mine")).ok
    assert "mine" not in library.catalogue().by_name
