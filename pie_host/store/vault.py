"""Secrets at rest: API keys, saved passwords and server headers."""

import base64
import os
import secrets
from functools import cached_property
from pathlib import Path
from typing import Literal

from pie_host.protocol.errors import PieError
from pie_host.protocol.paths import private_folder

KEYRING_SERVICE = "Pie"
NONCE_BYTES = 12
# Written in place of the key, so that a locked keyring is never mistaken for a first run.
IN_KEYRING = "keyring:"


class Vault:
    """AES-GCM under one key, which is in the OS keyring, or in a 0600 file where there is none."""

    def __init__(self, home: Path) -> None:
        self.key_file = home / "vault.key"

    def seal(self, secret: str, bound_to: str) -> str:
        """Encrypt `secret` so that it opens only for `bound_to`, such as a base URL."""
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        nonce = os.urandom(NONCE_BYTES)
        sealed = AESGCM(self._key).encrypt(nonce, secret.encode(), bound_to.encode())
        return base64.b64encode(nonce + sealed).decode()

    def open(self, sealed: str, bound_to: str) -> str:
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        try:
            data = base64.b64decode(sealed)
            return AESGCM(self._key).decrypt(data[:NONCE_BYTES], data[NONCE_BYTES:], bound_to.encode()).decode()
        except (InvalidTag, ValueError):
            raise PieError(
                f"This secret was not saved for {bound_to}, or Pie's encryption key has changed."
                " Enter it again in Settings.",
                "vault",
            ) from None

    @property
    def location(self) -> Literal["keyring", "file"]:
        return "keyring" if self._stored.startswith(IN_KEYRING) else "file"

    @cached_property
    def _key(self) -> bytes:
        if self.location == "file":
            return bytes.fromhex(self._stored)
        import keyring.errors

        try:
            if key := keyring.get_password(KEYRING_SERVICE, self._stored.removeprefix(IN_KEYRING)):
                return bytes.fromhex(key)
            cause = "it no longer holds Pie's encryption key"
        except keyring.errors.KeyringError as error:
            cause = str(error)
        raise PieError(
            f"The system keyring cannot be read: {cause}. Unlock it, or delete {self.key_file} and enter"
            " your keys again.",
            "vault",
        )

    @cached_property
    def _stored(self) -> str:
        if not self.key_file.exists():
            self._create()
        return self.key_file.read_text()

    def _create(self) -> None:
        import tempfile
        from contextlib import suppress

        import keyring.errors

        key, account = secrets.token_hex(32), secrets.token_hex(8)
        try:
            keyring.set_password(KEYRING_SERVICE, account, key)
            content = IN_KEYRING + account
        except keyring.errors.KeyringError:
            content = key
        with tempfile.NamedTemporaryFile("w", dir=private_folder(self.key_file.parent)) as draft:
            draft.write(content)
            draft.flush()
            # Linking fails if another host got there first, whose key then stands.
            with suppress(FileExistsError):
                os.link(draft.name, self.key_file)
