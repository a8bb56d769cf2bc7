"""Pie, a browser agent. `Pie` is the public API."""

from typing import TYPE_CHECKING

from pie_host.protocol.version import VERSION as __version__

if TYPE_CHECKING:
    from pie_host.app.api import Pie

__all__ = ["Pie", "__version__"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that the native host and `pie --help` start quickly.
    if name == "Pie":
        from pie_host.app.api import Pie

        return Pie
    raise AttributeError(name)
