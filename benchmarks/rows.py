"""Rows into Django admin from one recorded task, against the same steps through Playwright MCP.

python -m benchmarks.rows [ROWS [SAMPLE_ROWS]]
"""

import asyncio
import os
import sys
import tempfile
import time
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path

import psutil

from benchmarks.peers.agents import PlaywrightMcp
from benchmarks.peers.chromium import bare_chromium
from benchmarks.peers.install import install
from pie_host import Pie
from tests.programs.customers import ADD_PAGE, COLUMNS, add_customers, as_stored, customers, record_skill, write_rows
from tests.support.django_site import django_site
from tests.support.model import ScriptedModel
from tests.support.web import OFFLINE_ARGS

# "Save" leads to the list, so each row loads two pages. The other leads back to the form.
BUTTONS = {"Save": "_save", "Save and add another": "_addanother"}
LIST_LENGTH = 100


def megabytes():
    """The host's own memory, and the browser's."""
    host, browser = psutil.Process(), 0
    for child in host.children(recursive=True):
        with suppress(psutil.Error):
            browser += child.memory_full_info().uss if "chrom" in child.name().lower() else 0
    return f"{host.memory_info().rss >> 20} / {browser >> 20}"


async def time_pie(site, folder, count, button):
    cards, memory = [], {}

    def note_memory(item):
        if getattr(item, "widget", "") == "rows":
            for mark in (count // 10, count // 2, count):
                if item.data["done"] >= mark and mark not in memory:
                    memory[mark] = megabytes()

    with closing(ScriptedModel()) as model:
        async with Pie.launch(browser_args=OFFLINE_ARGS, on_card=lambda card: cards.append(card) or "approve") as pie:
            skill = await record_skill(pie, site, model, BUTTONS[button][1:], button)
            add_customers(site, customers(LIST_LENGTH, "Earlier"))
            cards.clear()
            model.requests.clear()
            file = write_rows(folder / "rows.csv", customers(count))
            started = time.perf_counter()
            run = await pie.run(skill, rows=file, on_item=note_memory, **model.options)
            seconds = time.perf_counter() - started
    assert site.customers()[LIST_LENGTH:] == as_stored(customers(count)), run.answer
    used = ", ".join(f"{used} at row {row}" for row, used in memory.items())
    return (
        seconds / count,
        f"{button}: {len(cards)} cards, {len(model.requests)} model calls. Host / browser MB: {used}.",
    )


async def time_rows(site, count, enter):
    """Seconds a row, after one that only warms up."""
    first, *rows = customers(count + 1, "Sample")
    await enter(first)
    started = time.perf_counter()
    for row in rows:
        await enter(row)
    seconds = time.perf_counter() - started
    assert site.customers()[-count:] == as_stored(rows)
    return seconds / count


async def time_peer(site, count, button):
    """It is given selectors, so it needs no snapshot."""

    async def enter(row):
        kinds = ["textbox", "textbox", "textbox", "combobox"]
        fields = [
            {"name": name, "target": f"#id_{name.lower()}", "value": value, "type": kind}
            for name, value, kind in zip(COLUMNS, row, kinds, strict=True)
        ]
        if button == "Save":
            await peer.tool("browser_navigate", url=site.origin + ADD_PAGE)
        await peer.tool("browser_fill_form", fields=fields)
        await peer.tool("browser_click", target=f"[name={BUTTONS[button]}]")

    async with AsyncExitStack() as stack:
        peer = PlaywrightMcp()
        await peer.start(stack)
        await peer.open(site.url(ADD_PAGE))
        return await time_rows(site, count, enter)


async def time_floor(site, count, button):
    """The site and the browser alone: values are assigned, and nothing is found, checked or guarded."""

    async def enter(row):
        if button == "Save":
            await tab.load(site.origin + ADD_PAGE)
        [stored] = as_stored([row])
        values = "".join(f"id_{name.lower()}.value = {value!r};" for name, value in zip(COLUMNS, stored, strict=True))
        tab.events.clear()
        await tab.evaluate(f"{values} document.querySelector('[name={BUTTONS[button]}]').click()")
        await tab.until("Page.loadEventFired")

    async with bare_chromium() as tab:
        await tab.load(site.url(ADD_PAGE))
        return await time_rows(site, count, enter)


async def main(folder, count=500, sample=8):
    print(f"| ms a row | Pie, {count} rows | {PlaywrightMcp.name}, {sample} rows | Ratio | Floor, {sample} rows |")
    print("|---" * 5 + "|")
    notes = []
    with django_site(folder) as site:
        for button in BUTTONS:
            site.sql("DELETE FROM shop_customer")
            ours, note = await time_pie(site, folder, count, button)
            theirs, floor = await time_peer(site, sample, button), await time_floor(site, sample, button)
            print(f"| {button} | {ours * 1000:.0f} | {theirs * 1000:.0f} | {ours / theirs:.0%} | {floor * 1000:.0f} |")
            notes.append(f"- {note}")
    print("", *notes, sep="\n")


if __name__ == "__main__":
    install()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PIE_HOME"] = str(Path(scratch, "home"))
        asyncio.run(main(Path(scratch), *map(int, sys.argv[1:])))
