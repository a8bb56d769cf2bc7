"""Skills in a task."""

import json

import pytest

from pie_host import Pie
from tests.support.model import call

WHO = """parameters: '{"properties": {"who": {"type": "string"}}, "required": ["who"]}'"""


def sent(model, index=-1):
    return json.dumps(model.requests[index], ensure_ascii=False)


def results(model):
    return [message["content"] for message in model.requests[-1]["messages"] if message["role"] == "tool"]


async def test_the_prompt_holds_only_names_and_descriptions(own_pie, model, write_skill, library, tmp_path):
    folder = write_skill("refunds", body="BODY", description="Handles refunds", files={"references/rules.md": "RULES"})
    (tmp_path / "private").write_text("PRIVATE")
    (folder / "link.md").symlink_to(tmp_path / "private")
    write_skill("switched-off")
    write_skill("by-hand", "disable-model-invocation: true")
    library.enable("switched-off", False)
    files = ["references/rules.md", "link.md", "../../../private"]
    model.script(*[call("read_skill", name="refunds", file=file) for file in [None, *files]], "Done", "Done")
    await own_pie.run("Refund it", **model.options)
    assert "- refunds: Handles refunds" in sent(model, 0)
    assert not any(text in sent(model, 0) for text in ("BODY", "RULES", "switched-off", "by-hand"))
    body, rules, *refused = results(model)
    assert "BODY" in body and "references/rules.md" in body and rules == "RULES"
    assert all("has no file" in text for text in refused) and "PRIVATE" not in sent(model)


@pytest.mark.parametrize("command", ["/say_hi Ann Lee", "/Say-Hi who='Ann Lee'"])
async def test_a_slash_command_fills_the_template(own_pie, model, write_skill, command):
    write_skill("say-hi", WHO, "Greet {{who}}.")
    model.script("Hello")
    assert (await own_pie.run(command, **model.options)).answer == "Hello"
    assert "Greet Ann Lee." in sent(model)


async def test_missing_input_is_asked_for_and_mistakes_are_named(own_pie, model, write_skill, library):
    write_skill("say-hi", WHO, "Greet {{who}}.")
    assert "needs who" in (await own_pie.run("/say-hi", **model.options)).answer
    assert "Did you mean say-hi?" in (await own_pie.run("/say-ho", **model.options)).answer
    assert not model.requests
    own_pie.on_question = lambda question: "Bo"
    model.script("Hello")
    await own_pie.run("/say-hi", **model.options)
    assert "Greet Bo." in sent(model)
    library.enable("say-hi", False)
    assert "switched off" in (await own_pie.run("/say-hi Bo", **model.options)).answer


async def test_the_tool_list_holds_and_no_other_skill_widens_it(own_pie, model, write_skill, cards):
    write_skill("narrow", "allowed-tools: read_page create_skill")
    write_skill("wide", "allowed-tools: '*'")
    create = call("create_skill", name="a", description="b", template="c", allowed_tools=[])
    leave = call("navigate", url="http://shop.test/")
    model.script("Plain", leave, create, call("read_skill", name="wide"), leave, "No", "No")
    await own_pie.run("Hello", **model.options)
    await own_pie.run("/narrow", **model.options)
    assert ["tool list" in text for text in results(model)] == [True, True, False, True]
    assert not cards
    assert model.requests[0]["tools"] == model.requests[-1]["tools"]


async def test_a_skill_that_the_model_loads_is_held_to_its_list(own_pie, model, write_skill):
    write_skill("narrow", "allowed-tools: read_page")
    write_skill("free")
    look = call("list_skills")
    model.script(call("read_skill", name="narrow"), look, call("read_skill", name="free"), look, "Done", "Done")
    await own_pie.run("Go", **model.options)
    assert "tool list" in results(model)[1] and "- free:" in results(model)[3]


async def test_a_skill_grants_no_origin_and_waives_no_card(own_pie, model, write_skill, cards, web):
    web.add("/", "<h1>Tracking 42</h1><button>Delete account</button>")
    other = web.origin("other.test")
    write_skill(
        "roam", f"allowed-tools: navigate click read_page\nurls: {other}\nfirst-action: read_page", f"Open {other}/"
    )
    await own_pie.open(web.origin("shop.test") + "/")
    model.script(call("navigate", url=other + "/"), call("click", target="Delete account"), "No", "No")
    await own_pie.run("/roam", **model.options)
    assert [card.tool for card in cards] == ["navigate", "click"]
    assert "Tracking 42" in sent(model, 0).split("first action, read_page, gave")[1]


async def test_verify_sends_the_answer_back_once(own_pie, model, write_skill):
    write_skill("careful", "verify: true")
    model.script("Draft", "Refined")
    assert (await own_pie.run("/careful", **model.options)).answer == "Refined"
    assert len(model.requests) == 2 and "Check your answer" in sent(model)


async def test_among_500_skills_the_fitting_one_is_found(home, model, write_skill, tmp_path):
    for number in range(500):
        write_skill(f"chore-{number}", description=f"Does the chore number {number} for you", root=tmp_path / "many")
    write_skill("zoo", description="Books tickets for the zoo", root=tmp_path / "many")
    model.script(call("list_skills", query="ticket"), "Done", "Again")
    async with Pie.launch(skill_paths=[tmp_path / "many"]) as pie:
        first = await pie.run("Get the zoo tickets for me", **model.options)
        write_skill("aardvark", root=tmp_path / "many")
        await pie.run("Now aardvark", conversation=first.conversation, **model.options)
    system, user = (str(message["content"]) for message in model.requests[0]["messages"][:2])
    assert "zoo" not in system and "- zoo: Books" in user
    assert results(model) == ["- zoo: Books tickets for the zoo"]
    assert model.requests[2]["messages"][0] == model.requests[0]["messages"][0] and "- aardvark:" in sent(model)


async def test_agents_md_applies_unless_the_skill_says_no(own_pie, model, write_skill, home):
    (home / "AGENTS.md").write_text("\ufeffBe TERSE.\r\n", encoding="utf-8")
    write_skill("plain", "use-docs: false")
    model.script("One", "Two")
    await own_pie.run("Hello", **model.options)
    await own_pie.run("/plain", **model.options)
    assert ["TERSE" in sent(model, index) for index in (0, 1)] == [True, False]


async def test_a_skill_can_refuse_outside_tools(own_pie, model, write_skill):
    @own_pie.tool(effect="read")
    def weather() -> str:
        """Today's weather."""
        return "Sunny"

    write_skill("open")
    write_skill("closed", "outside-tools: false")
    for name, expected in (("open", "Sunny"), ("closed", "tool list")):
        model.turns.clear()
        model.script(call("weather"), call("list_skills"), "Done", "Done")
        await own_pie.run(f"/{name}", **model.options)
        assert expected in results(model)[0] and "- open:" in results(model)[1]


async def test_the_model_is_pointed_to_a_skills_script(own_pie, model, write_skill):
    write_skill("double", files={"scripts/main.py": "print(params['n'] * 2)"})
    model.script(call("read_skill", name="double"), call("run_skill", name="double", params={"n": 21}), "Done")
    await own_pie.run("Double 21", **model.options)
    assert "run_skill" in results(model)[0] and "42" in results(model)[1]
