"""Ollama's own format. Only here can Pie set the window, and have an overflow reported instead of cut away."""

from pie_host.llm.adapter import Adapter
from pie_host.llm.chat import function_tools
from pie_host.protocol.base import Json
from pie_host.protocol.messages import Message, Usage


class Ollama(Adapter):
    framing = "lines"

    def request(self) -> tuple[str, Json]:
        body = {"model": self.endpoint.model, "stream": True, **self.options(), "truncate": False, "shift": False}
        body["options"] = body.get("options", {}) | {"num_ctx": self.endpoint.window}
        messages = [{"role": "system", "content": self.prompt.system}, *map(self._encode, self.prompt.messages)]
        return "/api/chat", body | function_tools(self.prompt) | {"messages": messages}

    def _encode(self, message: Message) -> Json:
        if message.role == "assistant":
            calls = [{"id": c.id, "function": {"name": c.name, "arguments": c.arguments}} for c in message.calls]
            extras = {"thinking": self.own_raw(message), "tool_calls": calls}
            text = message.text
        else:
            text, images = self.content(message)
            extras = {"images": [image.base64 for image in images]}
            if message.role == "tool":
                extras |= {"tool_name": message.name, "tool_call_id": message.call_id}
        return {"role": message.role, "content": text} | {name: value for name, value in extras.items() if value}

    def read(self, event: Json) -> None:
        message = event.get("message", {})
        self.think(message.get("thinking"))
        self.say(message.get("content"))
        for call in message.get("tool_calls") or []:
            self.add_call(call.get("id"), call["function"]["name"], call["function"].get("arguments"))
        if event.get("done"):
            self.ending = "cut_off" if event.get("done_reason") == "length" else "whole"
            self.reply.usage = Usage(input=event.get("prompt_eval_count", 0), output=event.get("eval_count", 0))

    def assemble(self) -> None:
        self.reply.raw = self.reply.reasoning
