"""Reasoning that arrives inside a reply's own text, between <think> tags at its start."""

from collections.abc import Callable
from typing import Literal

OPEN, CLOSE = "<think>", "</think>"


class ThinkTags:
    def __init__(self, think: Callable[[str], None], say: Callable[[str], None]) -> None:
        # As they were sent, tags and all.
        self.pieces: list[str] = []
        self._think = think
        self._say = say
        self._state: Literal["start", "thinking", "closed", "saying"] = "start"
        # What may be the beginning of a tag.
        self._held = ""

    def add(self, piece: str) -> None:
        self.pieces.append(piece)
        text, self._held = self._held + piece, ""
        if self._state == "start":
            text = text.lstrip()
            if text.startswith(OPEN):
                self._state, text = "thinking", text.removeprefix(OPEN)
            elif OPEN.startswith(text):
                self._held = text
            else:
                self._state, text = "saying", "".join(self.pieces)
        if self._state == "thinking":
            thought, closed, text = text.partition(CLOSE)
            if closed:
                self._state = "closed"
            else:
                thought, self._held = thought[: -len(CLOSE)], thought[-len(CLOSE) :]
            self._think(thought)
        if self._state == "closed" and (text := text.lstrip()):
            self._state = "saying"
        if self._state == "saying":
            self._say(text)

    def end(self) -> None:
        (self._think if self._state == "thinking" else self._say)(self._held)
