"""The examples in docs/skills.md."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from skills_ref import validate

from tests.support.model import call

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/skills.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def example_files(home):
    for name, text in re.findall(r"```\w+ file=(\S+)\n(.*?)```", MANUAL, re.DOTALL):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, encoding="utf-8")


async def test_the_slash_commands(own_pie, model, web, home):
    assert validate(home / "skills/chase-order") == []
    web.add("/", "<p>Promised for Monday</p>")
    await own_pie.open(web.origin("shop.test") + "/")
    examples = re.findall(r"^\| `(/.+)` \| (.+) \|$", MANUAL, re.MULTILINE)
    assert len(examples) == 3
    for typed, told in examples:
        model.script(call("read_skill", name="chase-order", file="references/voice.md"), "Where is it?")
        assert (await own_pie.run(typed, **model.options)).status == "done"
        request = json.dumps(model.requests[-1])
        assert all(text in request for text in (told, "Three sentences at most", "Write dates as", "read_page, gave"))


def test_the_console_examples(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    examples = re.findall(r"^\$ pie (.+)\n([^$`]*)", MANUAL, re.MULTILINE)
    assert len(examples) == 8
    for command, output in examples:
        words = [sys.executable, "-m", "pie_host", *shlex.split(command)]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0 and output in done.stdout, (command, done)
