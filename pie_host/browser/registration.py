"""The files through which a browser starts the host."""

import json
import shlex
import sys
from pathlib import Path

from pie_host.protocol.paths import PACKAGE, bundled, private_folder
from pie_host.protocol.version import HOST_NAME

EXTENSION_ID = "debjbbicmjklncimhfobpihdhdpnoaad"


def write_launcher(folder: Path, home: Path) -> Path:
    """Every path in it is absolute, because the browser may start it with a bare PATH."""
    launcher = private_folder(folder) / "pie-host"
    launcher.write_text(
        "#!/bin/sh\n"
        f"export PIE_HOME={shlex.quote(str(home))}\n"
        f"cd {shlex.quote(str(PACKAGE.parent))} && exec {shlex.quote(sys.executable)} -m pie_host.cli.native\n"
    )
    launcher.chmod(0o700)
    return launcher


def register(profile_root: Path, launcher: Path) -> None:
    manifest = json.loads(bundled("manifest.host.json").read_text()) | {"path": str(launcher)}
    folder = private_folder(profile_root / "NativeMessagingHosts")
    (folder / f"{HOST_NAME}.json").write_text(json.dumps(manifest, indent=2))
