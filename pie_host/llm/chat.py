"""Chat Completions."""

import json
from collections.abc import Callable

import httpx
from httpx_sse import aconnect_sse

from pie_host.llm.model import Delta
from pie_host.protocol.base import Json
from pie_host.protocol.errors import PieError
from pie_host.protocol.messages import AssistantMessage, Message, Prompt, ToolCall


class ChatModel:
    def __init__(self, base_url: str, model: str, api_key: str | None) -> None:
        self._url, self._model = f"{base_url}/chat/completions", model
        self._headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}

    async def complete(self, prompt: Prompt, on_delta: Callable[[Delta], None]) -> AssistantMessage:
        body = {
            "model": self._model,
            "stream": True,
            "messages": [{"role": "system", "content": prompt.system}, *map(_encode, prompt.messages)],
            "tools": [{"type": "function", "function": spec.model_dump()} for spec in prompt.tools],
        }
        reply = AssistantMessage(model=self._model)
        parts: dict[int, list[str]] = {}
        async with (
            httpx.AsyncClient(timeout=120) as client,
            aconnect_sse(client, "POST", self._url, json=body, headers=self._headers) as source,
        ):
            if source.response.is_error:
                raise PieError(f"The provider answered {source.response.status_code}.", "provider")
            async for event in source.aiter_sse():
                for choice in [] if event.data == "[DONE]" else event.json()["choices"]:
                    if text := choice["delta"].get("content"):
                        reply.text += text
                        on_delta(Delta(text=text))
                    for call in choice["delta"].get("tool_calls", []):
                        head = [call.get("id"), call["function"].get("name")]
                        parts.setdefault(call["index"], head).append(call["function"].get("arguments", ""))
        reply.calls = [ToolCall(id=p[0], name=p[1], arguments=json.loads("".join(p[2:]))) for p in parts.values()]
        return reply


def _encode(message: Message) -> Json:
    encoded: Json = {"role": message.role, "content": message.text}
    if message.role == "tool":
        encoded["tool_call_id"] = message.call_id
    if message.role == "assistant" and message.calls:
        encoded["tool_calls"] = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": json.dumps(c.arguments)}}
            for c in message.calls
        ]
    return encoded
