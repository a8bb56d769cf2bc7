"""Finds the English that the host and the worker write. `python -m tests.panel.host_text` lists what has no Chinese.

Any prose counts as shown in the panel, unless it is known to go elsewhere. So new text cannot be overlooked.
"""

import ast
import json
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Calls whose text only a model, a database or the log gets.
UNSHOWN_CALLS = re.compile(
    r"\b(Output|Field|ToolSpec|re\.\w+|log\.\w+|execute|stream|_query|inbox\.\w+|removeprefix|startswith)$"
)
UNSHOWN = Path(__file__).with_name("english_only.json")
JS_PLACEHOLDER = r"\$\{(?:[^{}]|\{[^{}]*\})*\}"
JS_STRING = re.compile(rf'"((?:[^"\\\n]|\\.)*)"|`((?:{JS_PLACEHOLDER}|[^`])*)`')


def in_python(node):
    match node:
        case ast.Expr(ast.Constant()):
            return
        case ast.Call(function) if UNSHOWN_CALLS.search(ast.unparse(function)):
            return
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr(parts):
            yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)
            for part in parts:
                yield from in_python(part.value) if isinstance(part, ast.FormattedValue) else ()
        case _:
            for child in ast.iter_child_nodes(node):
                yield from in_python(child)


def in_javascript(source):
    for arguments in re.findall(r"new P(?:ie|age)Error\((.*?)\);\n", source, re.DOTALL):
        for plain, template in JS_STRING.findall(arguments):
            yield plain or re.sub(JS_PLACEHOLDER, "{}", template)


def written():
    """Each line of prose, with `{}` where a value goes, and its file."""
    found = [
        (path, in_python(ast.parse(path.read_bytes())))
        for folder in ("pie_host", "skills")
        for path in ROOT.glob(f"{folder}/**/*.py")
    ]
    found += [(path, in_javascript(path.read_text("utf-8"))) for path in ROOT.glob("extension/**/*.js")]
    return {
        (path.relative_to(ROOT).as_posix(), shape(line))
        for path, texts in found
        for text in texts
        for line in text.splitlines()
        if re.search(r"[A-Za-z][a-z][,.:]? [a-z\d]|[A-Z][a-z]+ [\"/]?\{|\} [a-z]+[ .]|^[A-Z][a-z]+\.$", line)
    }


def shape(text):
    """Without its placeholders' names, or what joins it to the text before."""
    return re.sub(r"\{\w*\}", "{}", text).strip().lstrip(",;:. ")


def catalogue():
    files = ROOT.glob("extension/panel/zh/*.json")
    return {key: text for file in files for key, text in json.loads(file.read_bytes()).items()}


def is_translated(text, keys):
    """A sentence needs an entry of its own, and a fragment one that holds it. An entry may spell a value out."""
    # Pie's own sentences can stand before or after it.
    text = re.sub(r"^\{\}(… | (?=[A-Z]))|(?<=[.?]) ?\{\}$", "", text)
    pattern = re.compile(".*".join(map(re.escape, text.split("{}"))))
    is_sentence = text.endswith((".", "?")) and not text[0].islower()
    return any(map(pattern.fullmatch if is_sentence else pattern.search, keys))


def untranslated():
    keys = [shape(key) for key in catalogue()]
    # By the start of a file's path: how its unshown lines start. "" is all of them.
    unshown = json.loads(UNSHOWN.read_bytes())
    return [
        (file, text)
        for file, text in sorted(written())
        if not any(file.startswith(path) and text.startswith(tuple(starts)) for path, starts in unshown.items())
        and not is_translated(text, keys)
    ]


if __name__ == "__main__":
    for file, text in untranslated():
        print(f"{file}: {text}")
