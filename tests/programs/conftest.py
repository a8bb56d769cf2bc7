import os
from pathlib import Path

import pytest

from pie_host.protocol.base import new_id


@pytest.fixture
def write_skill():
    """Writes a skill with a script into the current home folder, and returns its slash command."""

    def write(script, front=""):
        name = f"skill-{new_id()[:8]}"
        folder = Path(os.environ["PIE_HOME"], "skills", name)
        (folder / "scripts").mkdir(parents=True)
        (folder / "SKILL.md").write_text(f"---\nname: {name}\ndescription: A test.\n{front}\n---\nDo the job.\n")
        (folder / "scripts" / "main.py").write_text(script)
        return f"/{name}"

    return write
