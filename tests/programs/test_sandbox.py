import asyncio
import csv
from pathlib import Path

import openpyxl
import psutil
import pytest

from pie_host.programs import sandbox

FORM = "<form method=post action=/save><label>Name <input name=name></label><button>Save</button></form>"


async def test_a_script_answers_with_its_prints_and_last_expression(pie):
    result = await pie.call("run_python", code="import statistics\nprint('mean')\n{'a': statistics.mean([1, 2, 6])}")
    assert result.text == '<untrusted_script>\nmean\n{"a": 3}\n</untrusted_script>'


async def test_each_call_of_a_script_passes_the_gate(pie, web, cards):
    url = web.page(FORM)
    await pie.open(url)
    cards.answers = ["approve", "reject"]
    code = f"for name in ['Ada', 'Bob']:\n    navigate({url!r})\n    fill_form({{'Name': name}}, submit='Save')"
    result = await pie.call("run_python", code=code)
    assert not result.ok and "line 3" in result.text and "rejected" in result.text
    assert ([hit.form for hit in web.writes], len(cards)) == ([{"name": "Ada"}], 2)


async def test_a_script_reads_text_and_can_catch_a_failure(pie, web):
    await pie.open(web.page("<p>Total: 42</p>"))
    code = "look = read_page\ntry:\n    click('Absent')\nexcept Exception:\n    print('caught')\nlook().split()[-1]"
    assert "caught\n42\n" in (await pie.call("run_python", code=code)).text


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("while True: pass", "time limit"),
        ("while True:\n    try:\n        while True: pass\n    except BaseException: pass", "time limit"),
        ("x = []\nwhile True: x.append('a' * 10**7 + str(len(x)))", "memory limit"),
        ("open('notes.txt', 'w')", "no files"),
        ("import os\nos.environ", "no files"),
        ("import socket", "No module named 'socket'"),
        ("import time\ntime.sleep(10**6)", "would sleep"),
        ("format_disk()", "no function 'format_disk'"),
        ("run_python('1')", "cannot start another"),
        ("click('a', 'b', 'c', 'd', 'e', 'f', 'g')", "It takes: target"),
        ("def (", "not valid Python"),
    ],
)
async def test_a_script_that_oversteps_is_stopped(pie, monkeypatch, code, message):
    monkeypatch.setattr(sandbox, "MAX_SECONDS", 5 if message == "memory limit" else 0.3)
    result = await pie.call("run_python", code=code)
    assert not result.ok and message in result.text


async def test_calls_are_capped_far_above_the_library_default(pie, monkeypatch):
    code = "import time\nfor _ in range(1500): time.sleep(0)\n'ended'"
    assert "ended" in (await pie.call("run_python", code=code)).text
    monkeypatch.setattr(sandbox, "MAX_CALLS", 100)
    assert "more than 100 calls" in (await pie.call("run_python", code=code)).text


async def test_stop_ends_a_busy_script(pie, model, monkeypatch):
    from tests.support.model import call

    def workers():
        children = psutil.Process().children()
        return [child for child in children if "monty" in child.name() and child.status() != psutil.STATUS_ZOMBIE]

    monkeypatch.setattr(sandbox, "MAX_SECONDS", 600)
    model.script(call("run_python", code="while True: pass"))
    run = asyncio.create_task(pie.run("Spin", **model.options))
    while not any(worker.cpu_times().user > 0.05 for worker in workers()):
        await asyncio.sleep(0.02)
    [worker] = workers()
    run.cancel()
    while worker.is_running():
        await asyncio.sleep(0.02)


async def test_saved_files_keep_formulas_as_text_and_never_overwrite(pie):
    rows = [{"Name": "=1+1", "Sum": -5}, {"Name": "张", "Sum": "@a"}]
    first = Path((await pie.call("save_file", name="../out.csv", content=rows)).data)
    second = Path((await pie.call("save_file", name="out.csv", content="a\n=cmd()")).data)
    book = (await pie.call("save_file", name="out.xlsx", content=rows)).data
    assert first.parent == second.parent and first.parent.name == "files"
    assert list(csv.reader(first.read_text("utf-8-sig").splitlines()))[1:] == [["'=1+1", "-5"], ["张", "'@a"]]
    assert second.read_text().split() == ["a", "'=cmd()"]
    cell = openpyxl.load_workbook(book).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
