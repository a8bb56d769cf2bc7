"""2,000 records to a file, and what the model is sent for it."""

import asyncio
import csv
import json
import os
import re
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.peers.install import count_tokens, install
from pie_host import Pie
from tests.programs.customers import add_customers, customers
from tests.programs.lists import people, recycling_page
from tests.support.django_site import django_site
from tests.support.model import ScriptedModel, call
from tests.support.web import OFFLINE_ARGS, Web

RECORDS = 2000


async def export(pie, title, url, expected):
    """The model looks at the columns, and then saves the rows."""
    with closing(ScriptedModel()) as model:
        await pie.open(url)
        model.script(call("extract", limit=3), call("extract", file="records.csv"), "Exported.")
        started = time.perf_counter()
        await pie.run("Export this list as CSV", **model.options)
        seconds = time.perf_counter() - started
    history = [message for message in model.requests[-1]["messages"] if message["role"] != "system"]
    path = Path(re.search("Saved (.*)", history[-1]["content"])[1])
    rows = [tuple(row) for row in csv.reader(path.read_text("utf-8-sig").splitlines())][1:]
    [tokens] = count_tokens([json.dumps(history, ensure_ascii=False)])
    print(f"| {title} | {len(rows):,} | {'yes' if rows == expected else 'NO'} | {tokens:,} | {seconds:.1f} |")


async def main(folder):
    print("| Source | Rows | Exact | Tokens beyond the fixed prompt (o200k) | Seconds |\n|---|---|---|---|---|")
    with django_site(folder) as site, closing(Web()) as web:
        add_customers(site, customers(RECORDS))
        async with Pie.launch(browser_args=OFFLINE_ARGS) as pie:
            await export(pie, "Django admin, 20 pages", site.url("/admin/shop/customer/"), customers(RECORDS)[::-1])
            records = people(RECORDS)
            await export(pie, "A recycling list", web.page(recycling_page(records)), [(*r.values(),) for r in records])


if __name__ == "__main__":
    install()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PIE_HOME"] = str(Path(scratch, "home"))
        asyncio.run(main(scratch))
