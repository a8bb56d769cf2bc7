"""Where `pie` starts."""

import io
import sys

from pie_host.cli.output import EXIT_CODES, say
from pie_host.protocol.errors import PieError


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    words = [word for word in sys.argv[1:] if word != "--json"]
    try:
        if (
            sys.argv[1:2] == ["call"]
            and len(words) in (2, 3)
            and not any(w.startswith("-") and w != "-" for w in words)
        ):
            # A plain call needs no parser, and typer would take longer than all the rest of it.
            from pie_host.cli.calling import make_call

            sys.exit(make_call(words[1], words[2] if words[2:] else "{}", as_json="--json" in sys.argv))
        from pie_host.cli.commands import app

        app(prog_name="pie")
    except PieError as error:
        say(str(error))
        sys.exit(EXIT_CODES.get(error.code, 1))
    except KeyboardInterrupt:
        sys.exit(EXIT_CODES["stopped"])
    except BrokenPipeError:
        sys.stdout = None  # The reader has what it wanted, and a last flush would complain.
        sys.exit(1)
