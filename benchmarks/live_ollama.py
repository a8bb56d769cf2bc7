"""A tool round trip in each format against a real Ollama: `python -m benchmarks.live_ollama URL MODEL`."""

import asyncio
import sys

from pie_host.llm.config import Entry
from pie_host.llm.connection import Connection
from pie_host.llm.endpoint import Endpoint, Traits
from pie_host.llm.router import Router
from pie_host.protocol.errors import PieError
from pie_host.protocol.messages import AssistantMessage, Message, Prompt, ToolMessage, ToolSpec, UserMessage

WEATHER = ToolSpec(
    name="get_weather",
    description="Get the weather in a city.",
    parameters={"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
)
# Small models sample, so a turn with no call is asked again. The table says how often.
MOST_TRIES = 4


async def round_trip(router: Router) -> str:
    prompt = Prompt(system="Be brief.", tools=[WEATHER], messages=[UserMessage(text="Get the weather in Paris.")])
    for tries in range(1, MOST_TRIES + 1):
        reply = await router.complete(prompt, lambda _: None)
        if reply.calls and not reply.calls[0].problem:
            results = [ToolMessage(call_id=c.id, name=c.name, ok=True, text="Snow, -7 C") for c in reply.calls]
            prompt.messages += [reply, *results]
            second = await router.complete(prompt, lambda _: None)
            after = second.text or f"called {second.calls[0].name} again"
            return f"{tries} | {reply.calls[0].arguments} | {after[:80]!r} | {reply.usage.input}, {second.usage.input}"
    return f"{MOST_TRIES} | no call: {reply.text[:80]!r} | |"


async def main(url: str, model: str) -> None:
    connection = Connection()
    native = Entry(kind="ollama", base_url=url, model=model, context_window=2048)
    paths = {
        "Messages": Entry(kind="anthropic", base_url=f"{url}/v1", model=model, context_window=2048),
        "Responses": Entry(kind="openai", base_url=f"{url}/v1", model=model),
        "Chat Completions": Entry(kind="openai-compatible", base_url=f"{url}/v1", model=model),
        "Ollama": native,
        "Prompted": native.model_copy(update={"tools": "prompted"}),
    }
    print("| Format | Tries | Call | After the result | Input tokens |\n|---|---|---|---|---|")
    for name, entry in paths.items():
        # Marked as probed, or Pie would notice Ollama and use its own format every time.
        router = Router(connection, [Endpoint(name, entry, traits=Traits(probed=True))])
        print(f"| {name} | {await round_trip(router)} |", flush=True)
    # Each turn fits, so Ollama could drop the early ones.
    turns: list[Message] = [UserMessage(text="word " * 900), AssistantMessage(text="Go on.")]
    oversized = Prompt(system="", tools=[], messages=[*turns, *turns, *turns, UserMessage(text="Hello")])
    try:
        await Router(connection, [Endpoint("Ollama", native)]).complete(oversized, lambda _: None)
        print("\nAn oversized prompt was cut silently.")
    except PieError as error:
        print(f"\nAn oversized prompt gave `{error.code}`: {error}")
    await connection.close()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    asyncio.run(main(*sys.argv[1:]))
