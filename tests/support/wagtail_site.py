"""A real Wagtail admin, from its own project template. Run as a program, it serves the given folder."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path


@dataclass
class WagtailSite:
    origin: str
    database: Path

    def url(self, path="/admin/"):
        """An address that logs in first."""
        return f"{self.origin}/login?next={path}"

    def sql(self, statement):
        with closing(sqlite3.connect(self.database, timeout=30)) as connection:
            return connection.execute(statement).fetchall()


@contextmanager
def wagtail_site(folder):
    """The home page has id 3, and the children "About us" (4) and "Old news" (5)."""
    from tests.support.app_process import app_process

    with app_process(__file__, folder) as port:
        yield WagtailSite(f"http://wagtail.test:{port}", Path(folder, "db.sqlite3"))


def _serve(folder):
    import logging

    import django
    from django.core.management import call_command

    start = [sys.executable, "-m", "wagtail.bin.wagtail", "start", "mysite", folder]
    subprocess.run(start, check=True, stdout=subprocess.DEVNULL)
    with Path(folder, "mysite/settings/dev.py").open("a") as settings:
        settings.write("\nWAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n")
    sys.path.insert(0, folder)
    os.environ["DJANGO_SETTINGS_MODULE"] = "mysite.settings.dev"
    django.setup()
    with redirect_stdout(sys.stderr):
        call_command("migrate", verbosity=0)

    from django.contrib import auth
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.servers.basehttp import run
    from django.core.wsgi import get_wsgi_application
    from django.shortcuts import redirect
    from django.urls import path
    from home.models import HomePage
    from mysite.urls import urlpatterns

    user = auth.get_user_model().objects.create_superuser("admin")
    home = HomePage.objects.get()
    for title in ("About us", "Old news"):
        home.add_child(instance=HomePage(title=title)).save_revision().publish()

    def login(request):
        auth.login(request, user)
        return redirect(request.GET["next"])

    urlpatterns.insert(0, path("login", login))
    application = StaticFilesHandler(get_wsgi_application())
    logging.disable(logging.WARNING)
    run("127.0.0.1", 0, application, threading=True, on_bind=lambda port: print(port, flush=True))


if __name__ == "__main__":
    _serve(sys.argv[1])
