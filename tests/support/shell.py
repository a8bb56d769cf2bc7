"""Running the `pie` command as a user would."""

import asyncio
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE

from pie_host.browser.launcher import find_browser
from tests.support.web import OFFLINE_ARGS

ROOT = Path(__file__).resolve().parents[2]
PIE = [sys.executable, "-m", "pie_host"]


@dataclass
class Finished:
    code: int
    out: str
    err: str


def offline_browser(folder, *more_args):
    """A value for PIE_BROWSER that stays on loopback, and notes each start in `<folder>/starts`."""
    script = folder / "chromium"
    command = shlex.join([str(find_browser()), *OFFLINE_ARGS, *more_args])
    script.write_text(f'#!/bin/sh\necho "$$ $@" >> {shlex.quote(str(folder / "starts"))}\nexec {command} "$@"\n')
    script.chmod(0o755)
    return str(script)


def model_flags(model):
    return ["--provider", "openai-compatible", "--base-url", model.base_url, "--model", "scripted"]


async def start(*command, env=None, cwd=ROOT, stdin=PIPE):
    env = {**os.environ, **(env or {})}
    return await asyncio.create_subprocess_exec(*command, env=env, cwd=cwd, stdin=stdin, stdout=PIPE, stderr=PIPE)


async def finish(process, text=""):
    out, err = await process.communicate(text.encode() if process.stdin else None)
    return Finished(process.returncode, out.decode(), err.decode())


async def pie_command(*args, text="", **options):
    return await finish(await start(*PIE, *map(str, args), **options), text)


def path_with_pie(folder):
    """A value for PATH on which `pie` and `python` are this checkout's."""
    for name, command in {"pie": PIE, "python": PIE[:1]}.items():
        (folder / name).write_text(f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(ROOT))} exec {shlex.join(command)} "$@"\n')
        (folder / name).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"
