"""The child process of `local.py`. It may run under any Python, so it imports nothing of Pie's."""

import ast
import io
import json
import os
import sys
import traceback
from typing import Any

FILE = "main.py"


class Params(dict[str, Any]):
    def _key(self, key: object) -> Any:
        return next((own for own in self if own.casefold().split() == str(key).casefold().split()), key)

    def __getitem__(self, key: str) -> Any:
        return super().__getitem__(self._key(key))

    def __contains__(self, key: object) -> bool:
        return super().__contains__(self._key(key))

    def get(self, key: str, default: Any = None) -> Any:
        return super().get(self._key(key), default)


def main() -> None:
    # The real stdout carries messages, so whatever a library writes there goes to stderr.
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def send(**message: object) -> None:
        print(json.dumps(message, default=str), file=channel, flush=True)

    class Printer(io.StringIO):
        def write(self, text: str) -> int:
            send(printed=text)
            return len(text)

    def function(name: str) -> Any:
        def call(*args: object, **kwargs: object) -> Any:
            send(name=name, args=args, kwargs=kwargs, line=sys._getframe(1).f_lineno)
            reply = json.loads(sys.stdin.readline())
            if "error" in reply:
                raise RuntimeError(reply["error"])
            return reply["value"]

        return call

    job = json.loads(sys.stdin.readline())
    sys.stdout = Printer()
    names = {name: function(name) for name in job["functions"]} | job["inputs"] | {"__name__": "__main__"}
    names["params"] = Params(names["params"])
    try:
        tree = ast.parse(job["source"])
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, FILE, "exec"), names)
        value = eval(compile(ast.Expression(last.value), FILE, "eval"), names) if isinstance(last, ast.Expr) else None
        send(value=value)
    except BaseException as error:
        if isinstance(error, SystemExit) and not error.code:
            return send(value=None)
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == FILE]
        send(error=f"{type(error).__name__}: {error}", line=lines[-1] if lines else None)


if __name__ == "__main__":
    main()
