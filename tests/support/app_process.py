"""Runs a real web app in a process of its own."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path


@contextmanager
def app_process(script, *arguments):
    """`script` serves on a free port, and prints that port once it is ready."""
    # With -P, no file beside the script can pass for one of the app's own modules.
    command = [sys.executable, "-P", script, *arguments]
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            yield int(server.stdout.readline())
        finally:
            server.terminate()


@dataclass
class Site:
    origin: str
    database: Path
    # What an address starts with, where it has to log in first.
    login: str = ""

    def url(self, path="/admin/"):
        return self.origin + self.login + path

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.database, timeout=30)) as connection, connection:
            return connection.execute(statement, values).fetchall()


def serve_django(urlpatterns):
    """Serves the project that is set up, with an admin who is logged in by /login?next=."""
    import logging

    from django.contrib import auth
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.servers.basehttp import run
    from django.core.wsgi import get_wsgi_application
    from django.shortcuts import redirect
    from django.urls import path

    user = auth.get_user_model().objects.create_superuser("admin")

    def login(request):
        auth.login(request, user)
        return redirect(request.GET["next"])

    urlpatterns.insert(0, path("login", login))
    application = StaticFilesHandler(get_wsgi_application())
    logging.disable(logging.WARNING)
    run("127.0.0.1", 0, application, threading=True, on_bind=lambda port: print(port, flush=True))
