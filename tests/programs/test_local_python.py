import pytest

from pie_host.programs.interpreter import Printed, ScriptError
from pie_host.programs.local import MAX_MESSAGE, LocalPython
from pie_host.programs.source import Source


async def test_the_limit_on_what_a_script_sends_at_once():
    async def run(size):
        return await LocalPython("", None).run(Source(f"'x' * {size}"), {"params": {}}, [], None, Printed())

    assert len(await run(MAX_MESSAGE - 100)) == MAX_MESSAGE - 100
    with pytest.raises(ScriptError, match="over 64 MB"):
        await run(MAX_MESSAGE)
