"""What the loop needs from a model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from pie_host.protocol.messages import AssistantMessage, Prompt


@dataclass(frozen=True)
class Delta:
    text: str = ""
    reasoning: str = ""
    # The stream broke and is being tried again: forget what came before.
    restart: bool = False


class Model(Protocol):
    async def complete(self, prompt: Prompt, on_delta: Callable[[Delta], None]) -> AssistantMessage:
        """One whole turn. Raises `PieError` rather than return a cut one."""
