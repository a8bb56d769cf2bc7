import pytest

from tests.support.shell import offline_browser


@pytest.fixture
def starts(home, tmp_path, monkeypatch):
    """The file in which each browser that `pie` launches is noted."""
    monkeypatch.setenv("PIE_BROWSER", offline_browser(tmp_path, "--headless"))
    # The wrapper is always headless, so this only has to be set.
    monkeypatch.setenv("DISPLAY", "unused")
    return tmp_path / "starts"
