from tests.support.model import call


async def test_slash(own_pie, home, model, cards):
    cards.default = "approve"
    r = await own_pie.call(
        "create_skill",
        name="Hi_There",
        description="a: b",
        template="Greet {{who}}",
        allowed_tools=["read_page"],
        parameters={"type": "object", "properties": {"who": {"type": "string"}}, "required": ["who"]},
    )
    assert r.ok, r.text
    model.script(call("navigate", url="http://a.test"), "ok")
    run = await own_pie.run("/hi_there Ann Lee", **model.options)
    assert run.status == "done", run.answer
    assert len(cards) == 2
    assert "Greet Ann Lee" in str(model.requests[0])
    assert "tool list" in model.requests[1]["messages"][-1]["content"]
