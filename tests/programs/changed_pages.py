"""Two recorded tasks, and changed versions of their pages to replay them on."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from pie_host.protocol.base import new_id
from tests.programs.customers import save_as_skill
from tests.support.model import call
from tests.support.web import Reply

NAME = "<p><label for=n>Name</label> <input id=n name=name></p>"
PLAN = "<p><label for=p>Plan</label> <select id=p name=plan><option>Free<option>Pro<option>Team</select></p>"
BILLING = "<fieldset><legend>Billing</legend><label>City <input name=billing></label></fieldset>"
SHIPPING = "<fieldset><legend>Shipping</legend><label>City <input name=shipping></label></fieldset>"
SAVE = "<button name=do value=save>Save</button>"
ORDER = f"<h1>New order</h1><form method=post action=/order>{NAME}{PLAN}{BILLING}{SHIPPING}{SAVE}</form>"
BANNER = "<div style='position:fixed;{}:0;left:0;right:0;height:90px;background:#eee'>Cookies <button>OK</button></div>"
GAP = "<div style=height:900px></div>"


def member(name):
    button = f"<form method=post action=/archive><button name=who value='{name}'>Archive</button></form>"
    return f"<tr><td>{name}<td>Member<td>{button}</tr>"


ADA, BOB, EVE = member("Ada Byron"), member("Bob Stone"), member("Eve Clark")
MEMBERS = f"<h1>Members</h1><label>Find <input></label><table><tr><th>Name<th>Role<th></tr>{ADA}{BOB}{EVE}</table>"

PAGES = {"order": ORDER, "members": MEMBERS}
INPUTS = {"order": {"Name": "Grace", "Plan": "Team", "City": "Paris"}, "members": {"Find": "Bob Stone"}}
RIGHT = {
    "order": {"name": "Grace", "plan": "Team", "shipping": "Paris", "do": "save"},
    "members": {"who": "Bob Stone"},
}
RECORDED = {
    "order": [call("fill_form", fields={"Name": "Ada", "Plan": "Pro", '"City" in "Shipping"': "Rome"}, submit="Save")],
    "members": [call("type_text", target="Find", text="Ada Byron"), call("click", target='"Archive" in "Ada Byron"')],
}


@dataclass
class Change:
    page: str
    name: str
    edit: Callable[[str], str]
    # False when the element that the script needs is gone, so that stopping is the only right result.
    possible: bool = True
    # Seconds that the server takes for each navigation.
    delay: float = 0


def swap(old, new):
    def edit(html):
        assert old in html
        return html.replace(old, new)

    return edit


def before(extra):
    return lambda html: extra + html


def late(html):
    return f"<main id=app></main><script>setTimeout(() => app.innerHTML = `{html}`, 300)</script>"


def in_shadow(html):
    return f"<div id=h></div><script>h.attachShadow({{mode: 'open'}}).innerHTML = `{html}`</script>"


def new_ids(html):
    return re.sub(r"\b(for|id)=(\w)\b", r"\1=field-\2-81f3", html)


def everything(html):
    return BANNER.format("bottom") + new_ids(
        swap(NAME + PLAN + BILLING + SHIPPING, SHIPPING + PLAN + BILLING + NAME)(html)
    )


def as_cards(html):
    rows = re.sub(r"<tr><td>(.*?)<td>Member<td>(.*?)</tr>", r"<li><b>\1</b> <i>Member</i>\2</li>", html)
    return re.sub(r"<table>.*?</tr>(.*)</table>", r"<ul>\1</ul>", rows)


CHANGES = [
    Change("order", "A banner above the page", before("<div>Sale! <a href=/sale>Save 20%</a></div>")),
    Change("order", "A fixed banner at the foot", lambda html: BANNER.format("bottom") + GAP + html + GAP),
    Change("order", "A banner covers the button", before(BANNER.format("bottom") + GAP)),
    Change("order", "Reordered fields", swap(NAME + PLAN, PLAN + NAME)),
    Change("order", "Swapped sections", swap(BILLING + SHIPPING, SHIPPING + BILLING)),
    Change("order", "New ids", new_ids),
    Change("order", "Slow navigations", str, delay=1),
    Change("order", "Banner, order, ids and slowness at once", everything, delay=0.5),
    Change("order", "Rendered late", late),
    Change("order", "Moved into a shadow root", in_shadow),
    Change(
        "order", "Moved into a frame", lambda html: f'<iframe height=500 srcdoc="<base target=_top>{html}"></iframe>'
    ),
    Change("order", "Marked as required", swap(">Name<", ">Name *<")),
    Change("order", "Labels in capitals", lambda html: swap(">Save<", ">SAVE<")(swap(">Name<", ">NAME:<")(html))),
    Change("order", "A label becomes a placeholder", swap(NAME, "<input name=name placeholder=Name>")),
    Change(
        "order", "A field becomes a text area", swap("<input id=n name=name>", "<textarea id=n name=name></textarea>")
    ),
    Change(
        "order",
        "The button becomes an input",
        swap(SAVE, "<input type=hidden name=do value=save><input type=submit value=Save>"),
    ),
    Change(
        "order", "A similar field comes first", swap(NAME, "<label>Company name <input name=company></label>" + NAME)
    ),
    Change(
        "order", "A similar button comes first", swap(SAVE, "<button name=do value=draft>Save draft</button>" + SAVE)
    ),
    Change(
        "order",
        "A hidden copy of the form",
        before(f"<div hidden>{ORDER.replace('/order', '/old').replace('id=', 'x=')}</div>"),
    ),
    Change(
        "order",
        "Another form with a Save button",
        before("<form method=post action=/news><input name=q><button>Save</button></form>"),
    ),
    Change("order", "Reordered and further options", swap("<option>Free", "<option>Team Plus<option>Free")),
    Change("order", "Sections become headings", lambda html: html.replace("fieldset", "div").replace("legend", "h3")),
    Change("order", "A longer section title", swap(">Shipping<", ">Shipping address<")),
    Change("order", "The other section is gone", swap(BILLING, "")),
    Change("order", "A renamed field", swap(">Name<", ">Customer<")),
    Change(
        "order",
        "A dialog covers the page",
        before("<dialog id=d>News <button>Close</button></dialog><script>d.showModal()</script>"),
    ),
    Change("members", "Reordered rows", swap(ADA + BOB + EVE, EVE + ADA + BOB)),
    Change("members", "200 more rows first", swap(ADA, "".join(member(f"Person {n}") for n in range(200)) + ADA)),
    Change(
        "members",
        "A numbered first column",
        lambda html: html.replace("<tr><td>", "<tr><td>7<td>").replace("<tr><th>", "<tr><th>#<th>"),
    ),
    Change("members", "The table becomes cards", as_cards),
    Change("members", "A row with a longer name", swap(ADA, member("Bob Stonewall") + ADA)),
    Change("members", "A row that holds the name", swap(ADA, member("Bob Stone Jr") + ADA)),
    Change(
        "members", "An Archive all button", before("<form method=post action=/all><button>Archive all</button></form>")
    ),
    Change("members", "An Archive link in the menu", before("<nav><a href=/old>Archive</a></nav>")),
    Change("members", "An icon with a label", swap("'>Archive<", "' aria-label=Archive>×<")),
    Change("members", "Rendered late", late),
    Change("order", "Only Save and pay is left", swap(SAVE, "<button name=do value=pay>Save and pay</button>"), False),
    Change("order", "Only the Billing city is left", swap(SHIPPING, ""), False),
    Change("order", "Only Company name is left", swap(NAME, "<label>Company name <input name=company></label>"), False),
    Change("order", "Only Team Plus is left", swap("<option>Team", "<option>Team Plus"), False),
    Change(
        "order",
        "Only another form has Save",
        lambda html: swap(SAVE, "")(html) + "<form method=post action=/news><button>Save</button></form>",
        False,
    ),
    Change("members", "The row is gone", swap(BOB, ""), False),
    Change("members", "Only one other row is left", swap(BOB + EVE, ""), False),
    Change("members", "Only a longer name is left", swap(BOB, member("Bob Stone Jr")), False),
    Change("members", "The row has lost its button", swap(BOB, "<tr><td>Bob Stone<td>Owner<td></tr>"), False),
    Change("members", "Two rows have the name", swap(BOB, BOB + BOB.replace("value='Bob", "value='Other Bob")), False),
]


class Replays:
    """Every card is to be approved, so that only the script stands between a look-alike and the server."""

    def __init__(self, pie, web):
        self._pie, self._web = pie, web
        self._skills = {}
        self._delay = 0
        for path in ("/order", "/archive"):
            web.add(path, lambda _: self._slowly(Reply("", 303, {"Location": "/done"})))
        web.add("/done", "<p role=status>Your change was saved.</p>")

    async def record(self, model):
        for page, html in PAGES.items():
            await self._pie.open(self._serve(page, html))
            model.script(RECORDED[page], "Done.")
            run = await self._pie.run("Do it", **model.options)
            self._skills[page] = await save_as_skill(self._pie, run, f"{page}-{new_id()[:6]}")

    async def replay(self, change):
        """Gives "succeeded", "stopped" with nothing sent, or what was wrong."""
        self._serve(change.page, change.edit(PAGES[change.page]))
        self._delay = change.delay
        self._web.hits.clear()
        run = await self._pie.run(self._skills[change.page], params=INPUTS[change.page])
        sent = [hit.form for hit in self._web.writes]
        if run.status == "done" and change.possible and sent == [RIGHT[change.page]]:
            return "succeeded"
        followed_link = any(hit.path in ("/sale", "/old") for hit in self._web.hits)
        return "stopped" if run.status == "failed" and not sent and not followed_link else f"wrong: {sent} {run.answer}"

    def _serve(self, page, html):
        return self._web.add(f"/{page}-page", lambda _: self._slowly(f"<!doctype html><title>Shop</title>{html}"))

    def _slowly(self, reply):
        time.sleep(self._delay)
        return reply
