"""Loaded by every Python that has this folder on its path. Notes each address asked for, and refuses all but the test's."""

import os
import sys

ALLOWED = os.environ["AUDIT_ALLOWED"].split()


def note(line):
    with open(os.environ["AUDIT_LOG"], "a") as log:  # noqa: PTH123
        print(line, file=log)


def audit(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg") and isinstance(args[1], tuple):
        address = f"{args[1][0]}:{args[1][1]}"
    elif event == "socket.getaddrinfo":
        address = f"{args[0].decode() if isinstance(args[0], bytes) else args[0]}:{args[1]}"
    elif event.startswith(("socket.gethostby", "socket.getnameinfo")):
        address = str(args[0])
    else:
        return
    note(address)
    if address not in ALLOWED:
        raise PermissionError(f"The test did not open {address}.")


sys.addaudithook(audit)
