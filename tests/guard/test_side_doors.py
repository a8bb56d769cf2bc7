"""Ways round a card that use a tool's errors or Pie's own masking."""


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
