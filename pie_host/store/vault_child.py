"""The vault's use of `cryptography` and `keyring`, as a process that ends. In the host they would hold 10 MB all day.

It reads `[job, *arguments]` as JSON on standard input, and writes `[result, problem]`.
"""

import base64
import json
import os
import sys

KEYRING_SERVICE = "Pie"
NONCE_BYTES = 12

Reply = tuple[str | None, str]


def seal(key: str, secret: str, bound_to: str) -> Reply:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    nonce = os.urandom(NONCE_BYTES)
    sealed = AESGCM(bytes.fromhex(key)).encrypt(nonce, secret.encode(), bound_to.encode())
    return base64.b64encode(nonce + sealed).decode(), ""


def unseal(key: str, sealed: str, bound_to: str) -> Reply:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    try:
        data = base64.b64decode(sealed)
        return AESGCM(bytes.fromhex(key)).decrypt(
            data[:NONCE_BYTES], data[NONCE_BYTES:], bound_to.encode()
        ).decode(), ""
    except (InvalidTag, ValueError) as error:
        return None, repr(error)


def use_keyring(account: str, new_key: str = "") -> Reply:
    """Saves `new_key` if there is one. Gives the account's key."""
    import keyring.errors

    try:
        if new_key:
            keyring.set_password(KEYRING_SERVICE, account, new_key)
        return keyring.get_password(KEYRING_SERVICE, account), ""
    except keyring.errors.KeyringError as error:
        return None, str(error)


if __name__ == "__main__":
    job, *arguments = json.load(sys.stdin)
    json.dump(globals()[job](*arguments), sys.stdout)
