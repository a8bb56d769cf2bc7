import ast

from pie_host.tools.registry import builtin_tools
from tests.panel.host_text import catalogue, in_python, is_translated, untranslated


def test_all_the_hosts_prose_has_chinese():
    """Add each line to a catalogue in extension/panel/zh, or to english_only.json if the panel never shows it."""
    assert untranslated() == []


def test_a_step_that_fails_before_it_has_a_summary_has_its_tools_name_in_chinese():
    assert {tool.name.replace("_", " ").capitalize() for tool in builtin_tools()} - set(catalogue()) == set()


def test_the_check_notices_a_reworded_sentence():
    source = 'raise PieError(f"{name} is too wide. Split it."); Output("For the model alone.")'
    [text] = in_python(ast.parse(source))
    assert is_translated(text, ["{} is too wide. Split it."])
    assert not is_translated(text, ["{} is too wide. Split it up.", "{} is too wide."])
