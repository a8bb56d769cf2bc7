from tests.support.model import call

FORM = """<form method=post action=/save><label>Name <input name=name></label>
<label>Email <input name=email type=email></label>
<label>Plan <select name=plan><option>Free<option>Pro</select></label><button>Save</button></form>"""
FILL = call("fill_form", fields={"Name": "Ada", "Email": "ada@example.com", "Plan": "Pro"}, submit="Save")


async def test_a_form_takes_two_model_calls_and_one_card(pie, web, model, cards):
    await pie.open(web.page(FORM))
    model.script(FILL, "Saved.")
    cards.default = "approve"
    run = await pie.run("Add Ada", **model.options)
    assert (run.status, run.answer) == ("done", "Saved.")
    assert (len(model.requests), len(cards)) == (2, 1)
    assert [hit.form for hit in web.writes] == [{"name": "Ada", "email": "ada@example.com", "plan": "Pro"}]
    assert "Received" in model.requests[1]["messages"][-1]["content"]


async def test_three_rejections_end_the_task(pie, web, model, cards):
    await pie.open(web.page(FORM))
    model.script(FILL, FILL, FILL, "Never reached.")
    run = await pie.run("Add Ada", **model.options)
    assert (run.status, len(cards), web.writes) == ("rejected", 3, [])


async def test_a_question_about_the_page_takes_one_call_and_leaks_no_password(pie, web, model):
    await pie.open(web.page("<h1>Total: 42</h1><input type=password value=hunter2>"))
    model.script("42")
    assert (await pie.run("What is the total?", **model.options)).answer == "42"
    [request] = model.requests
    sent = request["messages"][-1]["content"]
    assert sent.index("<untrusted_page>") < sent.index("Total: 42") < sent.index("</untrusted_page>")
    assert "hunter2" not in str(request)
