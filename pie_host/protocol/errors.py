"""The one error that crosses process boundaries."""


class PieError(Exception):
    """A failure whose message tells its reader, person or model, the cause and what to do next."""

    def __init__(self, message: str, code: str = "failed") -> None:
        super().__init__(message)
        self.code = code
