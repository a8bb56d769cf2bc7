"""HTTP to providers, over connections that stay open between requests."""

import json
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import httpx
from httpx_sse import EventSource

from pie_host.llm.adapter import Adapter, compact_json
from pie_host.llm.addresses import is_loopback
from pie_host.llm.chat import Chat
from pie_host.llm.custom import Custom
from pie_host.llm.endpoint import Endpoint
from pie_host.llm.errors import ModelError, classify
from pie_host.llm.gemini import Gemini
from pie_host.llm.messages import Messages
from pie_host.llm.model import Delta
from pie_host.llm.ollama import Ollama
from pie_host.llm.responses import Responses
from pie_host.protocol.base import Json
from pie_host.protocol.messages import AssistantMessage, Prompt
from pie_host.protocol.models import SentRequest

ADAPTERS: dict[str, type[Adapter]] = {
    "messages": Messages,
    "responses": Responses,
    "chat": Chat,
    "gemini": Gemini,
    "ollama": Ollama,
    "custom": Custom,
}
# A connection must outlast a slow page or a card. httpx would drop it after 5 s.
LIMITS = httpx.Limits(keepalive_expiry=120)
# Reasoning models can be silent for minutes, and a model on the CPU for longer.
REMOTE_TIMEOUT = httpx.Timeout(300, connect=10)
LOCAL_TIMEOUT = httpx.Timeout(1800, connect=3)
LOOKUP_SECONDS = 10
JSON = {"content-type": "application/json"}


class Connection:
    """Redirects are never followed, as they could take a key to another host."""

    @cached_property
    def _remote(self) -> httpx.AsyncClient:
        """Honours the system's proxy settings."""
        return httpx.AsyncClient(limits=LIMITS, timeout=REMOTE_TIMEOUT)

    @cached_property
    def _local(self) -> httpx.AsyncClient:
        """A proxy cannot reach this machine's loopback."""
        return httpx.AsyncClient(transport=httpx.AsyncHTTPTransport(limits=LIMITS), timeout=LOCAL_TIMEOUT)

    def _client(self, url: str) -> httpx.AsyncClient:
        return self._local if is_loopback(url) else self._remote

    async def close(self) -> None:
        for client in vars(self).values():
            await client.aclose()

    async def fetch(self, endpoint: Endpoint, url: str, body: Json | None = None) -> Any:
        """A small look-up: JSON, or else the text."""
        headers = ADAPTERS[endpoint.provider.format].headers(endpoint)
        with _network_errors(endpoint, "network"):
            response = await self._client(url).request(
                "POST" if body else "GET", url, json=body, headers=headers, timeout=LOOKUP_SECONDS
            )
            return await _whole_body(endpoint, response)

    async def complete(
        self,
        endpoint: Endpoint,
        prompt: Prompt,
        on_delta: Callable[[Delta], None],
        on_send: Callable[[SentRequest], None],
    ) -> AssistantMessage:
        adapter = ADAPTERS[endpoint.provider.format](endpoint, prompt, on_delta)
        path, body = adapter.request()
        url, text = endpoint.url + path, compact_json(body)
        headers = JSON | adapter.headers(endpoint)
        masked = {k: v.replace(endpoint.key, "[key]") if endpoint.key else v for k, v in headers.items()}
        on_send(SentRequest(url=url, headers=masked, body=text))
        client = self._client(url)
        with _network_errors(endpoint, "network"):
            request = client.build_request("POST", url, content=text, headers=headers)
            response = await client.send(request, stream=True)
        try:
            return await read_reply(adapter, response)
        finally:
            await response.aclose()


async def read_reply(adapter: Adapter, response: httpx.Response) -> AssistantMessage:
    endpoint = adapter.endpoint
    with _network_errors(endpoint, "broken_stream"):
        try:
            # Read to the very end, or the connection could not be used again.
            async for event in _events(adapter, response):
                _raise_if_error(endpoint, event)
                adapter.read(event)
            return adapter.finish()
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(endpoint, "broken_stream", f"Pie could not read it: {error!r}") from None


async def _events(adapter: Adapter, response: httpx.Response) -> AsyncIterator[Any]:
    kind = response.headers.get("content-type", "")
    if response.is_success and adapter.framing == "events" and "text/event-stream" in kind:
        async for event in EventSource(response).aiter_sse():
            if event.data.strip() not in ("", "[DONE]"):
                yield json.loads(event.data)
    elif response.is_success and adapter.framing == "lines" and "json" in kind:
        # Not aiter_lines, which also splits at the Unicode separators that JSON may hold.
        rest = b""
        async for chunk in response.aiter_bytes():
            *lines, rest = (rest + chunk).split(b"\n")
            for line in filter(bytes.strip, lines):
                yield json.loads(line)
        if rest.strip():
            yield json.loads(rest)
    elif isinstance(body := await _whole_body(adapter.endpoint, response), str):
        raise ModelError(adapter.endpoint, "wrong_url")
    else:
        yield body


async def _whole_body(endpoint: Endpoint, response: httpx.Response) -> Any:
    await response.aread()
    try:
        body = response.json()
    except ValueError:
        body = response.text
    if not response.is_success:
        raise classify(endpoint, response.status_code, body, response.headers)
    _raise_if_error(endpoint, body)
    return body


def _raise_if_error(endpoint: Endpoint, event: Any) -> None:
    if not isinstance(event, dict):
        return
    if event.get("type") == "response.failed":
        raise classify(endpoint, 200, {"error": event["response"].get("error")}, {})
    if event.get("error") or event.get("type") == "error" or (event.get("base_resp") or {}).get("status_code"):
        raise classify(endpoint, 200, event, {})


@contextmanager
def _network_errors(endpoint: Endpoint, code: str) -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise ModelError(endpoint, code, str(error) or type(error).__name__) from None
