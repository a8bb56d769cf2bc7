"""Runs a real web app in a process of its own."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def app_process(script, folder):
    """`script` serves what is in `folder` on a free port, and prints that port once it is ready."""
    with subprocess.Popen([sys.executable, "-P", script, folder], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(server.stdout.readline())
        finally:
            server.terminate()
