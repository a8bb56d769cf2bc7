import sys

from tests.support.desktop import desktop
from tests.support.manual import examples
from tests.support.shell import ROOT, finish, path_with_pie, pie_command, start


async def test_the_manual_holds_every_commands_help():
    done = await finish(await start(sys.executable, ROOT / "scripts/document-cli", "--check"))
    assert (done.code, done.err) == (0, "")


async def test_help_imports_nothing_slow():
    done = await finish(await start(sys.executable, "-X", "importtime", "-m", "pie_host", "--help"))
    imported = {line.split("|")[-1].strip() for line in done.err.splitlines()}
    assert "Run a task" in done.out and "typer" in imported and not {"asyncio", "pydantic", "rich"} & imported


async def test_the_shell_completes_commands_and_options():
    for typed, offered in [("pie ru", ["run"]), ("pie run --hea", ["--headless"]), ("pie keys li", ["list"])]:
        env = {"_PIE_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
        assert (await pie_command(env=env)).out.split() == offered


async def test_the_manuals_examples(starts, home, tmp_path, web, model):
    url = web.page("<h1>Example</h1><details><summary>More information</summary>Hidden depths</details>")
    env = {"PATH": path_with_pie(tmp_path), "PIE_BASE_URL": model.base_url, "PIE_MODEL": "scripted"}
    model.script("Examples.", "No links.", "Bonjour.")
    script = "".join(examples("cli.md", "sh")).replace("https://example.com", url)
    async with desktop(home):
        done = await finish(await start("sh", "-ec", script, env=env))
    assert done.code == 0, done.err
    for words in ("Examples.", '"answer": "No links."', "Bonjour.", "# System", "click(target", "Hidden depths"):
        assert words in done.out
