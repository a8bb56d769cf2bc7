"""The measurements."""

import json
import re
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from benchmarks.peers.agents import Agent
from benchmarks.peers.chromium import DEBUGGING, Tab, bare_chromium, first_tab
from benchmarks.peers.pages import CLICKS, FORM_RESULT, REAL_PAGES, Site
from pie_host import Pie
from tests.support.model import ScriptedModel
from tests.support.web import OFFLINE_ARGS

LOOKS = 5
ACTIONS = 5
# Repeats stop once they have taken this long, so that the slowest peers fit in one run.
LOOK_BUDGET_MS = 400
ACTION_BUDGET_MS = 1500


@dataclass
class Looks:
    """One agent at one scope, with an entry for each page."""

    milliseconds: list[float] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)


@dataclass
class Acts:
    """One agent at one case, with an entry for each try."""

    milliseconds: list[float] = field(default_factory=list)
    # From the result's appearing to the observation that holds it. None where it was missed.
    lateness: list[float | None] = field(default_factory=list)

    @property
    def caught(self) -> bool:
        return None not in self.lateness


async def measure_looks(agents: list[Agent], site: Site) -> dict[tuple[str, str], Looks]:
    results: dict[tuple[str, str], Looks] = defaultdict(Looks)
    for agent in agents:
        await agent.open(site.url("size"))
        size = await agent.look(agent.scopes[0])
        assert "Window 1280 by 800" in size, f"{agent.name} has another viewport: {size}"
    for page in REAL_PAGES:
        print(page, file=sys.stderr)
        for agent in agents:
            await agent.open(site.url(page))
            for scope in agent.scopes:
                times: list[float] = []
                # The first look warms caches. It counts only if it alone is far over the budget.
                while len(times) <= LOOKS and sum(times[1:]) < LOOK_BUDGET_MS and sum(times) < 6 * LOOK_BUDGET_MS:
                    started = time.perf_counter()
                    text = await agent.look(scope)
                    times.append((time.perf_counter() - started) * 1000)
                results[agent.name, scope].milliseconds.append(median(times[1:] or times))
                results[agent.name, scope].texts.append(await agent.whole_text(scope, text))
    return results


async def measure_acts(agents: list[Agent], site: Site) -> dict[tuple[str, str], Acts]:
    results: dict[tuple[str, str], Acts] = defaultdict(Acts)
    for case in [*CLICKS, "form"]:
        print(case, file=sys.stderr)
        for agent in [agent for agent in agents if agent.acts] * ACTIONS:
            acts = results[agent.name, case]
            if sum(acts.milliseconds) > ACTION_BUDGET_MS:
                continue
            await agent.open(site.url(case))
            seen = await agent.look(agent.scopes[0])
            started = time.time() * 1000
            text = await (agent.fill(seen) if case == "form" else agent.click(seen))
            ended = time.time() * 1000
            result = re.search(rf"Result at (\d+){f' {FORM_RESULT}' * (case == 'form')}", text)
            acts.milliseconds.append(ended - started)
            acts.lateness.append(ended - int(result[1]) if result else None)
    return results


async def fixed_prompt(pie: Pie) -> str:
    """The system prompt and the tools, as a model is sent them."""
    with closing(ScriptedModel()) as model:
        model.script("Done")
        await pie.run("Hello", **model.options)
    [request] = model.requests
    tools = json.dumps([tool["function"] for tool in request["tools"]], separators=(",", ":"), ensure_ascii=False)
    return f"{request['messages'][0]['content']}\n{tools}"


@dataclass
class Dormant:
    # Chrome's trace of the time spent compiling and running the shim, for each page.
    milliseconds: list[float]
    # Pages whose text or errors differ from those in a browser without Pie.
    changed: list[str]
    elements: list[int]


async def measure_dormant_shim(site: Site) -> Dormant:
    result = Dormant([], [], [])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        async with Pie.launch(browser_args=[*OFFLINE_ARGS, DEBUGGING], profile=profile) as pie, bare_chromium() as bare:
            await pie.open(site.url("click"))
            async with first_tab(Path(profile)) as tab:
                for page in REAL_PAGES:
                    await tab.send("Tracing.start", categories="-*,devtools.timeline")
                    if await _behaviour(tab, site.url(page)) != await _behaviour(bare, site.url(page)):
                        result.changed.append(page)
                    await tab.send("Tracing.end")
                    await tab.until("Tracing.tracingComplete")
                    result.milliseconds.append(_shim_milliseconds(tab))
                    result.elements.append(await bare.evaluate("document.querySelectorAll('*').length"))
    return result


async def _behaviour(tab: Tab, url: str) -> tuple[str, list[str]]:
    await tab.send("Runtime.enable")
    await tab.load(url)
    thrown = [
        event["params"]["exceptionDetails"] for event in tab.events if event.get("method") == "Runtime.exceptionThrown"
    ]
    errors = [details.get("exception", {}).get("description", "").split("\n")[0] for details in thrown]
    return await tab.evaluate("document.body.textContent"), errors


def _shim_milliseconds(tab: Tab) -> float:
    batches = [event["params"]["value"] for event in tab.events if event.get("method") == "Tracing.dataCollected"]
    runs = [
        event["tdur"]
        for batch in batches
        for event in batch
        if event["name"] == "EvaluateScript" and "/shim" in event["args"].get("data", {}).get("url", "")
    ]
    assert runs, "The trace does not show the shim."
    return float(sum(runs) / 1000)
