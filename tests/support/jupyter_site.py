"""A real JupyterLab. Run as a program, it serves the given folder."""

import os
import secrets
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass
class JupyterSite:
    origin: str
    files: Path
    token: str

    def url(self, path="/lab"):
        """An address that logs in, and starts from the default layout."""
        return f"{self.origin}{path}?reset&token={self.token}"


@contextmanager
def jupyter_site(folder):
    """It holds notes.txt, old.txt and reports/q1.txt."""
    from tests.support.app_process import app_process

    files, token = Path(folder, "files"), secrets.token_hex(16)
    (files / "reports").mkdir(parents=True)
    for name, text in {"notes.txt": "Buy flour", "old.txt": "Stale", "reports/q1.txt": "Up 4%"}.items():
        (files / name).write_text(text)
    Path(folder, "token").write_text(token)
    with app_process(__file__, folder) as port:
        yield JupyterSite(f"http://jupyter.test:{port}", files, token)


def _serve(folder):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        os.environ[name] = str(Path(folder, name.lower()))
    os.environ["JUPYTER_TOKEN_FILE"] = str(Path(folder, "token"))

    from jupyterlab.labapp import LabApp

    server = LabApp.initialize_server(
        [
            *("--ip=127.0.0.1", "--port=0", "--no-browser", "--allow-root", "--log-level=CRITICAL"),
            "--LabApp.log_level=CRITICAL",
            f"--ServerApp.root_dir={folder}/files",
            "--ServerApp.local_hostnames=jupyter.test",
            "--FileContentsManager.delete_to_trash=False",
            # These would reach the internet.
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
    )
    server.io_loop.add_callback(lambda: print(server.port, flush=True))
    server.start()


if __name__ == "__main__":
    _serve(sys.argv[1])
