from contextlib import closing

import pytest

from tests.support.model import ScriptedModel
from tests.support.panel import side_panel


@pytest.fixture(scope="module")
def shared_model():
    with closing(ScriptedModel()) as server:
        yield server


@pytest.fixture(scope="module")
async def shared_panel(tmp_path_factory, shared_model):
    async with side_panel(tmp_path_factory.mktemp("panel")) as opened:
        await opened.add_model(shared_model)
        yield opened


@pytest.fixture
def llm(shared_model):
    """The model behind `panel`."""
    shared_model.turns.clear()
    shared_model.requests.clear()
    return shared_model


@pytest.fixture
async def panel(shared_panel, llm):
    """A new conversation in a panel that one file's tests share."""
    errors = []

    def note(error):
        errors.append(error)

    shared_panel.page.on("pageerror", note)
    await shared_panel.page.evaluate("document.querySelector('dialog[open]')?.close()")
    await shared_panel.close_settings()
    await shared_panel.page.locator("#new").click()
    await shared_panel.input.fill("")
    yield shared_panel
    shared_panel.page.remove_listener("pageerror", note)
    assert errors == []
