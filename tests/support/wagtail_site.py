"""A real Wagtail admin, from its own project template. Run as a program, it serves the given folder."""

import os
import subprocess
import sys
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from tests.support.app_process import Site, app_process, serve_django


@contextmanager
def wagtail_site(folder):
    """The home page has id 3, and the children "About us" (4) and "Old news" (5)."""
    with app_process(__file__, folder) as port:
        yield Site(f"http://wagtail.test:{port}", Path(folder, "db.sqlite3"), "/login?next=")


def _serve(folder):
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

    from home.models import HomePage
    from mysite.urls import urlpatterns

    home = HomePage.objects.get()
    for title in ("About us", "Old news"):
        home.add_child(instance=HomePage(title=title)).save_revision().publish()
    serve_django(urlpatterns)


if __name__ == "__main__":
    _serve(sys.argv[1])
