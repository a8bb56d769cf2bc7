"""A real Roundup tracker, from its classic template. Run as a program, it serves the given folder."""

import sys
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path

from tests.support.app_process import Site, app_process


@contextmanager
def roundup_site(folder):
    """Every visitor is the admin. The issues are "Printer jams" and "Wifi drops"."""
    with app_process(__file__, folder) as port:
        yield Site(f"http://roundup.test:{port}", Path(folder, "tracker/db/db"))


def _serve(folder):
    from socketserver import ThreadingMixIn
    from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

    from roundup import instance
    from roundup.admin import AdminTool
    from roundup.cgi.wsgi_handler import RequestDispatcher

    class Server(ThreadingMixIn, WSGIServer):
        daemon_threads = True

    class Quiet(WSGIRequestHandler):
        def log_message(self, *_):
            pass

    server = Server(("127.0.0.1", 0), Quiet)
    home = str(Path(folder, "tracker"))
    # With mail_debug, mail goes to that file and never to a server.
    options = (
        f"tracker_web=http://roundup.test:{server.server_port}/,mail_domain=roundup.test,mail_host=roundup.test,"
        f"mail_debug={folder}/mail.txt"
    )
    for command in (["install", "classic", "sqlite", options], ["initialise", "admin"]):
        sys.argv = ["roundup-admin", "-i", home, *command]
        with redirect_stdout(sys.stderr if command[0] == "initialise" else None):
            AdminTool().main()
    with closing(instance.open(home).open("admin")) as tracker:
        for title in ("Printer jams", "Wifi drops"):
            tracker.issue.create(title=title, priority="3")
        tracker.commit()
    dispatch = RequestDispatcher(home)
    server.set_app(lambda environ, respond: dispatch({**environ, "REMOTE_USER": "admin"}, respond))
    print(server.server_port, flush=True)
    server.serve_forever()


if __name__ == "__main__":
    _serve(sys.argv[1])
