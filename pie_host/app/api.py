"""The public `Pie` class."""

import asyncio
import base64
import inspect
import logging
import mimetypes
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, Self

from pie_host.protocol.base import Json, new_id
from pie_host.protocol.cards import Card, Choice, Decision
from pie_host.protocol.errors import PieError
from pie_host.protocol.messages import ToolResult
from pie_host.protocol.paths import pie_home
from pie_host.protocol.tasks import (
    AnswerCard,
    AnswerQuestion,
    Attachment,
    CallTool,
    EndSession,
    ItemChanged,
    Mode,
    ModelChoice,
    OpenUrl,
    Outcome,
    SessionTab,
    StartTask,
    StopTask,
    TaskEnded,
)
from pie_host.protocol.transcript import CardItem, Item, QuestionItem
from pie_host.transport.peer import Peer

log = logging.getLogger(__name__)

FilePath = str | PathLike[str]
CardHandler = Callable[[Card], Awaitable[Choice | Decision] | Choice | Decision]
QuestionHandler = Callable[[QuestionItem], Awaitable[str | None] | str | None]


class Pie:
    def __init__(self, host: Peer, on_card: CardHandler | None, on_question: QuestionHandler | None) -> None:
        self._host = host
        self.on_card = on_card
        self.on_question = on_question
        self._session = new_id()
        self._runs: dict[str, tuple[asyncio.Future[Outcome], Callable[[Item], None] | None]] = {}
        self._answering: set[asyncio.Task[None]] = set()
        host.on_event = self._on_event

    @classmethod
    @asynccontextmanager
    async def launch(
        cls,
        *,
        headless: bool = True,
        on_card: CardHandler | None = None,
        on_question: QuestionHandler | None = None,
        browser_args: Sequence[str] = (),
        skill_paths: Sequence[FilePath] = (),
        profile: FilePath | None = None,
    ) -> AsyncIterator[Self]:
        """Run Pie with a browser of its own, on a throwaway profile unless one is named."""
        from pie_host.app.launch import own_host

        async with own_host(
            headless=headless,
            profile=Path(profile).resolve() if profile else None,
            browser_args=browser_args,
            skill_paths=[Path(path) for path in skill_paths],
        ) as host:
            yield cls(host, on_card or (lambda _card: "reject"), on_question)

    @classmethod
    @asynccontextmanager
    async def attach(cls, *, on_question: QuestionHandler | None = None) -> AsyncIterator[Self]:
        """Use the browser that is already running. Cards go to its panel."""
        from pie_host.transport.local import connect_local

        async with connect_local(pie_home()) as host:
            yield cls(host, None, on_question)

    async def open(self, url: str) -> None:
        """Open a page as the user would. Its tab is where the next task starts."""
        await self._host.call(OpenUrl(session=self._session, url=url))

    async def reset(self) -> None:
        """Close the tab that `open` made, and forget what was granted."""
        await self._host.call(EndSession(session=self._session))
        self._session = new_id()

    async def call(self, tool: str, /, *, attachments: Sequence[FilePath] = (), **arguments: Any) -> ToolResult:
        files = [read_attachment(path) for path in attachments]
        return await self._host.call(CallTool(session=self._session, name=tool, arguments=arguments, attachments=files))

    async def run(
        self,
        task: str,
        *,
        provider: str | None = None,
        model: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        attachments: Sequence[FilePath] = (),
        rows: FilePath | None = None,
        params: Json | None = None,
        agent: str | None = None,
        conversation: str | None = None,
        mode: Mode = "normal",
        max_turns: int = 30,
        on_item: Callable[[Item], None] | None = None,
    ) -> Outcome:
        """Run a task or a /skill. A task that fails sets `.status`, and does not raise."""
        conversation = conversation or new_id()
        ended: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._runs[conversation] = (ended, on_item)
        closed: asyncio.Future[Any] = asyncio.create_task(self._host.closed.wait())
        try:
            await self._host.call(
                StartTask(
                    text=task,
                    conversation=conversation,
                    tab=await self._host.call(SessionTab(session=self._session)),
                    attachments=[read_attachment(path) for path in attachments],
                    rows=read_attachment(rows) if rows else None,
                    params=params or {},
                    agent=agent,
                    model=ModelChoice(provider=provider, model=model, base_url=base_url, api_key=api_key),
                    mode=mode,
                    max_turns=max_turns,
                )
            )
            await asyncio.wait([ended, closed], return_when=asyncio.FIRST_COMPLETED)
            if not ended.done():
                raise self._host.disconnected()
            return ended.result()
        except PieError as error:
            return Outcome(conversation=conversation, status="failed", answer=str(error))
        except asyncio.CancelledError:
            with suppress(PieError):
                await self._host.call(StopTask(conversation=conversation))
            raise
        finally:
            closed.cancel()
            del self._runs[conversation]

    def _on_event(self, method: str, params: Json) -> None:
        if method == TaskEnded.__name__:
            outcome = TaskEnded.model_validate(params).outcome
            if outcome.conversation in self._runs:
                self._runs[outcome.conversation][0].set_result(outcome)
        elif method == ItemChanged.__name__:
            event = ItemChanged.model_validate(params)
            if isinstance(event.item, CardItem | QuestionItem) and event.item.open:
                answering = asyncio.create_task(self._answer(event.conversation, event.item))
                self._answering.add(answering)
                answering.add_done_callback(self._answering.discard)
            if (run := self._runs.get(event.conversation)) and run[1]:
                run[1](event.item)

    async def _answer(self, conversation: str, item: CardItem | QuestionItem) -> None:
        with suppress(PieError):  # The task may have ended meanwhile.
            if isinstance(item, QuestionItem):
                answer = await _resolved(self.on_question(item)) if self.on_question else None
                await self._host.call(AnswerQuestion(conversation=conversation, item=item.id, answer=answer))
            elif self.on_card:
                try:
                    choice = await _resolved(self.on_card(item.card))
                    decision = choice if isinstance(choice, Decision) else Decision(choice=choice)
                except Exception:
                    log.exception("on_card failed, so the card is rejected")
                    decision = Decision(choice="reject")
                await self._host.call(AnswerCard(conversation=conversation, item=item.id, decision=decision))


async def _resolved(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value


def read_attachment(path: FilePath) -> Attachment:
    file = Path(path)
    try:
        content = file.read_bytes()
    except OSError as error:
        raise PieError(f"Cannot read {file}: {error.strerror}.", "invalid") from None
    media_type = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
    return Attachment(name=file.name, media_type=media_type, base64=base64.b64encode(content).decode())
