from dataclasses import dataclass
from typing import Literal, TypeGuard

from pie_host.tools.context import User
from pie_host.transport.peer import Peer

# An owner launched the browser and answers cards itself. A guest is attached to the user's
# browser, and its cards go to the panel.
Role = Literal["panel", "owner", "guest"]


@dataclass(frozen=True)
class Client:
    peer: Peer
    role: Role


def starter_of(user: User) -> Client | None:
    """The client that began the task or the calls that `user` belongs to. None for an unattended run."""
    return getattr(user, "starter", None)


def is_program(client: Client | None) -> TypeGuard[Client]:
    return client is not None and client.role != "panel"
