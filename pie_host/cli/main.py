"""Where `pie` starts."""

import errno
import gc
import io
import re
import sys

from pie_host.cli.output import EXIT_CODES, say
from pie_host.protocol.errors import PieError

# Importing makes many objects and no garbage, and Python would look for some after every 700.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # A scheduler may start it with standard input closed.
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    try:
        _dispatch(sys.argv[1:])
    except PieError as error:
        say(str(error))
        sys.exit(EXIT_CODES.get(error.code, 1))
    except KeyboardInterrupt:
        sys.exit(EXIT_CODES["stopped"])
    except BrokenPipeError:
        sys.stdout = None  # The reader has what it wanted, and a last flush would complain.
        sys.exit(1)
    except OSError as error:
        if error.filename:
            say(f"Pie cannot use {error.filename}: {error.strerror}. Put that right, or set PIE_HOME elsewhere.")
        elif error.errno == errno.ENOSPC:
            sys.stdout = None
            say("The disk is full, so the output is incomplete. Make room, or write it elsewhere.")
        else:
            raise
        sys.exit(1)
    finally:
        gc.freeze()  # Spares the last collection, as the process is about to end.


def _dispatch(arguments: list[str]) -> None:
    words = [word for word in arguments if word != "--json"]
    if arguments[:1] == ["call"] and len(words) in (2, 3) and not any(re.match("-.", word) for word in words):
        # A plain call needs no parser, and typer would take longer than all the rest of it.
        from pie_host.cli.calling import make_call

        sys.exit(make_call(words[1], words[2] if words[2:] else "{}", as_json=words != arguments))
    from pie_host.cli.commands import app

    app(prog_name="pie")
