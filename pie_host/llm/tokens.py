"""Token counts for text that no provider has counted yet. They err on the high side."""

import json

from pie_host.protocol.messages import Message, Prompt

# English has about 4 bytes to a token, pages with refs fewer, and Chinese 3 or more.
BYTES_PER_TOKEN = 3.2
IMAGE_TOKENS = 1500
TURN_TOKENS = 8


def estimate(text: str) -> int:
    return int(len(text.encode(errors="replace")) / BYTES_PER_TOKEN)


def estimate_turn(message: Message) -> int:
    if message.role == "assistant":
        more = sum(estimate(call.name + json.dumps(call.arguments)) + TURN_TOKENS for call in message.calls)
    else:
        more = IMAGE_TOKENS * len(message.images)
    return TURN_TOKENS + estimate(message.text) + more


def estimate_prompt(prompt: Prompt) -> int:
    tools = sum(estimate(tool.model_dump_json()) for tool in prompt.tools)
    return estimate(prompt.system) + tools + sum(map(estimate_turn, prompt.messages))
