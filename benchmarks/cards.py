"""Counts the cards that everyday tasks cost on four real apps. Name apps as arguments to run only those.

The model is scripted and the user approves every card. Each task checks its own outcome, in the app's data where
it writes. With --no-shim the same tasks run with the shim switched off, for comparison.
"""

import asyncio
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pie_host import Pie
from pie_host.protocol.permissions import Rule
from pie_host.store.database import Database
from pie_host.store.records import Records
from tests.support.django_site import django_site
from tests.support.jupyter_site import jupyter_site
from tests.support.model import ScriptedModel, call
from tests.support.roundup_site import roundup_site
from tests.support.wagtail_site import wagtail_site
from tests.support.web import OFFLINE_ARGS


@dataclass
class Chore:
    words: str
    path: str
    # No card for a read, and one for each form or change.
    target: int
    turns: list[Any]
    # Text that the last result must hold, or a check of the app's own data.
    done: str | Callable[[Any], object]


def click(target: str, **more: str) -> Any:
    return call("click", target=target, **more)


def fill(submit: str, **fields: object) -> Any:
    return call("fill_form", fields={name.replace("_", " "): value for name, value in fields.items()}, submit=submit)


def search(field: str, text: str) -> Any:
    return call("type_text", target=field, text=text, enter=True)


def has(query: str) -> Callable[[Any], object]:
    return lambda site: site.sql(f"SELECT 1 FROM {query}")


CUSTOMERS = "/admin/shop/customer/"
DJANGO = [
    Chore(
        "Add a customer",
        "/admin/",
        1,
        [click("Customers"), click("Add customer"), fill("Save", Name="Ada", Email="ada@example.com", Plan="Pro")],
        has("shop_customer WHERE name = 'Ada'"),
    ),
    Chore(
        "Add one field by field",
        f"{CUSTOMERS}add/",
        1,
        [
            [
                call("type_text", target="Email", text="g@example.com"),
                call("type_text", target="Name", text="Grace"),
                click("Save"),
            ]
        ],
        has("shop_customer WHERE name = 'Grace'"),
    ),
    Chore("Search customers", CUSTOMERS, 0, [search("Search", "Ada")], "1 result"),
    Chore("Filter and sort", CUSTOMERS, 0, [click("Pro"), click("City")], "plan__exact=pro"),
    Chore("Read a record's history", CUSTOMERS, 0, [click("Ada"), click("History")], "Added"),
    Chore(
        "Change a city",
        CUSTOMERS,
        1,
        [click("Ada"), fill("Save", City="London")],
        has("shop_customer WHERE city = 'London'"),
    ),
    Chore(
        "Delete a customer",
        CUSTOMERS,
        1,
        [click("Grace"), click("Delete"), click("Yes, I’m sure")],
        lambda site: len(site.customers()) == 1,
    ),
]
ROUNDUP = [
    Chore("Read an issue", "/", 0, [click("Printer jams")], "Change Note"),
    Chore("Search issues", "/", 0, [search("List of issues", "wifi")], "search_text=wifi"),
    Chore("Sort the list", "/", 0, [fill("Redisplay", **{"Sort on": "title"})], "sort0=title"),
    Chore("Go to an issue by number", "/", 0, [fill("Show issue:", **{"@number": "2"})], "Issue 2"),
    Chore(
        "File an issue",
        "/issue?@template=item",
        1,
        [fill("Submit New Entry", Title="Door sticks", Priority="bug")],
        has("_issue WHERE _title = 'Door sticks'"),
    ),
    Chore(
        "Comment and resolve",
        "/issue1",
        1,
        [fill("Submit Changes", Change_Note="Cleared the tray.", Status="resolved")],
        has("_issue WHERE id = 1 AND _status = 8"),
    ),
]
PAGES = "/admin/pages/3/"
WAGTAIL = [
    Chore("Search pages", PAGES, 0, [call("type_text", target="Search term", text="About")], "About us"),
    Chore("Open a report", PAGES, 0, [click("Reports"), click("Site history")], "Site history"),
    Chore("Read a page in the editor", PAGES, 0, [click("About us"), click("Promote")], "Slug"),
    Chore(
        "Add a draft",
        "/admin/pages/add/home/homepage/3/",
        1,
        [fill("Save draft", Title="Team")],
        has("wagtailcore_page WHERE title = 'Team'"),
    ),
    Chore(
        "Retitle and publish",
        "/admin/pages/4/edit/",
        1,
        [click("More actions"), fill("Publish", Title="About Pie")],
        has("wagtailcore_page WHERE title = 'About Pie'"),
    ),
    Chore(
        "Delete a page",
        PAGES,
        1,
        [click("More options for 'Old news'"), click("Delete"), click("Yes, delete it")],
        lambda site: not has("wagtailcore_page WHERE id = 5")(site),
    ),
]
JUPYTER = [
    Chore("Browse menus and panels", "/lab", 0, [click("Running Terminals and Kernels"), click("View")], "Appearance"),
    Chore("Open a folder", "/lab", 0, [click("reports", how="double")], "q1.txt"),
    Chore("Read a file", "/lab", 0, [click("notes.txt", how="double")], "Buy flour"),
    Chore(
        "Make a folder",
        "/lab",
        1,
        [click("New Folder")],
        lambda site: len(list(site.files.glob("Untitled Folder*"))) == 1,
    ),
    Chore(
        "Make a text file",
        "/lab",
        1,
        [click("Text File")],
        lambda site: len(list(site.files.glob("untitled*.txt"))) == 1,
    ),
]
APPS = {
    "django": (django_site, DJANGO),
    "roundup": (roundup_site, ROUNDUP),
    "wagtail": (wagtail_site, WAGTAIL),
    "jupyter": (jupyter_site, JUPYTER),
}


async def do(pie: Pie, site: Any, chore: Chore) -> str:
    cards: list[Any] = []
    pie.on_card = lambda card: cards.append(card) or "approve"
    await pie.open(site.url(chore.path))
    # JupyterLab builds itself for a while after it has loaded.
    while chore.path == "/lab" and "notes.txt" not in (await pie.call("snapshot")).text:
        await asyncio.sleep(0.5)
    with closing(ScriptedModel()) as model:
        model.script(*chore.turns, "Done.", "Done.")
        await pie.run(chore.words, **model.options)
    results = [message["content"] for message in model.requests[-1]["messages"] if message["role"] == "tool"]
    done = chore.done in results[-1] if isinstance(chore.done, str) else chore.done(site)
    unasked = sum(result.count("Sent without approval") for result in results)
    if not done:
        print(chore.words, *(result[:1500] for result in results), sep="\n", file=sys.stderr)
    await pie.reset()
    why = " ".join(card.reasons[-1].replace(site.origin, "") for card in cards) if len(cards) > chore.target else ""
    return f"{chore.words} | {'yes' if done else 'NO'} | {chore.target} | {len(cards)} | {unasked} | {why}"


async def main(folder: Path, names: list[str], shim: bool) -> None:
    os.environ.update(
        PIE_HOME=str(folder), PIE_LOCAL_SERVERS="", PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring"
    )
    if not shim:
        with closing(Database(folder)) as database:
            Records(database, "rule", Rule).put("test", Rule(kind="no_shim", site="test"))
    print("| App | Task | Done | Target | Cards | Unasked writes | Cards, where over target |\n" + "|---" * 7 + "|")
    async with Pie.launch(browser_args=OFFLINE_ARGS) as pie:
        for name in names:
            serve, chores = APPS[name]
            (folder / name).mkdir()
            with serve(folder / name) as site:
                for chore in chores:
                    print(f"| {name} | {await do(pie, site, chore)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(
            main(Path(scratch), [app for app in APPS if app in sys.argv] or [*APPS], "--no-shim" not in sys.argv)
        )
