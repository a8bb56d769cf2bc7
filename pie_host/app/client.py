from dataclasses import dataclass
from typing import Literal

from pie_host.transport.peer import Peer

# An owner launched the browser and answers cards itself. A guest is attached to the user's
# browser, and its cards go to the panel.
Role = Literal["panel", "owner", "guest"]


@dataclass(frozen=True)
class Client:
    peer: Peer
    role: Role
