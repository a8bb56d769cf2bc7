"""The vault's use of `cryptography` and `keyring`, as a process that ends. In the host they would hold 10 MB all day.

It reads the arguments of `work` as JSON on standard input, and writes its reply.
"""

import base64
import json
import os
import sys
from typing import NamedTuple

KEYRING_SERVICE = "Pie"
NONCE_BYTES = 12

# A secret, sealed or not, and what it is bound to.
Pair = tuple[str, str]


class Reply(NamedTuple):
    key: str | None
    problem: str
    sealed: list[str]
    opened: list[str | None]


def seal(key: str, secret: str, bound_to: str) -> str:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    nonce = os.urandom(NONCE_BYTES)
    return base64.b64encode(
        nonce + AESGCM(bytes.fromhex(key)).encrypt(nonce, secret.encode(), bound_to.encode())
    ).decode()


def unseal(key: str, sealed: str, bound_to: str) -> str | None:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    try:
        data = base64.b64decode(sealed)
        return AESGCM(bytes.fromhex(key)).decrypt(data[:NONCE_BYTES], data[NONCE_BYTES:], bound_to.encode()).decode()
    except (InvalidTag, ValueError):
        return None


def use_keyring(account: str, new_key: str | None) -> tuple[str | None, str]:
    """Saves `new_key` if there is one. Gives the account's key, or else why not."""
    import keyring.errors

    try:
        if new_key:
            keyring.set_password(KEYRING_SERVICE, account, new_key)
        return keyring.get_password(KEYRING_SERVICE, account), ""
    except keyring.errors.KeyringError as error:
        return None, str(error)


def work(key: str | None, account: str | None, to_seal: list[Pair], to_open: list[Pair]) -> Reply:
    """With an `account` the key comes from the keyring, and one that is given is first saved there."""
    key, problem = use_keyring(account, key) if account else (key, "")
    if not key:
        return Reply(None, problem, [], [])
    return Reply(key, "", [seal(key, *pair) for pair in to_seal], [unseal(key, *pair) for pair in to_open])


if __name__ == "__main__":
    json.dump(work(*json.load(sys.stdin)), sys.stdout)
