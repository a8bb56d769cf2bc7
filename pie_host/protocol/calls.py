"""What programs ask of the host, beyond tasks and single calls."""

from typing import Literal

from pie_host.protocol.base import ClientRequest, HostRequest, Json, Wire
from pie_host.protocol.messages import Prompt, ToolResult, ToolSpec
from pie_host.protocol.tasks import StartTask


class BeginSession(HostRequest[None]):
    """Optional, before a session's first call. Its cards then go to the panel alone, under this title."""

    open_to_guests = True

    session: str
    title: str


class OfferedTool(Wire):
    spec: ToolSpec
    # "act" asks the user before each call.
    effect: Literal["read", "act"]


class OfferTools(HostRequest[None]):
    """The client's own functions, as tools for its tasks and calls and for nobody else's."""

    open_to_guests = True

    tools: list[OfferedTool]


class OfferSkills(HostRequest[None]):
    """More places to load skills from, for the client's tasks alone."""

    open_to_guests = True

    paths: list[str]


class RunOfferedTool(ClientRequest[ToolResult]):
    name: str
    arguments: Json


class DryRun(Wire):
    prompt: Prompt
    # True when the task is a script, which would call no model.
    scripted: bool
    warnings: list[str]


class PreviewTask(HostRequest[DryRun]):
    """The first request that a task would make. Nothing is saved, and no browser or model is used."""

    task: StartTask
