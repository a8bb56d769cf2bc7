import subprocess
import sys

import pytest

from pie_host.protocol.errors import PieError
from pie_host.store.vault import Vault

KEYRING = """import pathlib, keyring.backend, keyring.errors
FOLDER = pathlib.Path(__file__).parent
class Ring(keyring.backend.KeyringBackend):
    priority = 1
    def set_password(self, service, account, password):
        (FOLDER / account).write_text(password)
    def get_password(self, service, account):
        if (FOLDER / "locked").exists():
            raise keyring.errors.KeyringLocked("It is locked")
        return (FOLDER / account).read_text()
"""


def test_the_key_stays_in_the_keyring_and_a_locked_one_changes_nothing(home, tmp_path, monkeypatch):
    (tmp_path / "ring.py").write_text(KEYRING)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "ring.Ring")
    sealed = Vault(home).seal("pässword 密", "https://a.test")
    assert Vault(home).location == "keyring"
    (tmp_path / "locked").touch()
    with pytest.raises(PieError, match="It is locked"):
        Vault(home).open(sealed, "https://a.test")
    (tmp_path / "locked").unlink()
    assert Vault(home).open(sealed, "https://a.test") == "pässword 密"


def test_a_secret_sealed_by_an_earlier_pie_opens_and_leaves_no_library_loaded(home):
    home.mkdir()
    (home / "vault.key").write_text("00" * 32)
    program = """import sys, pathlib
from pie_host.store.vault import Vault
print(Vault(pathlib.Path(sys.argv[1])).open("8fozAeThSmQNvlL+mZWKS4KNPl5LdxJhcZ1Fki/81uNDTt4=", "https://a.test"), "cryptography" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", program, home], text=True) == "hunter2 False\n"


def test_many_secrets_open_in_one_process(home, monkeypatch):
    pairs = [(Vault(home).seal(secret, "https://a.test"), "https://a.test") for secret in ("one", "two")]
    vault, runs, run = Vault(home), [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *words, **options: runs.append(words) or run(*words, **options))
    assert vault.open_all([*pairs, (pairs[0][0], "https://b.test")]) == ["one", "two", None]
    assert (vault.open(*pairs[1]), len(runs)) == ("two", 1)
