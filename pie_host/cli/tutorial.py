"""`pie tutorial`"""

from typing import Annotated

import typer
from typer import Argument, Option

from pie_host.app.api import Pie
from pie_host.app.launch import own_host
from pie_host.app.tutorials.lesson import Lesson, LessonStep, lesson_named, lessons
from pie_host.cli.options import ApiKey, AsJson, BaseUrl, Model, Provider
from pie_host.cli.output import show, show_json
from pie_host.cli.running import run_until_stopped
from pie_host.protocol.base import Json
from pie_host.protocol.cards import Card, Choice
from pie_host.protocol.tasks import ModelChoice
from pie_host.protocol.tutorials import EndTour, NextStep, PlayStep, StartTour, TourState
from pie_host.transport.peer import Peer

app = typer.Typer(add_completion=False)


@app.command()
def tutorial(
    names: Annotated[list[str] | None, Argument(help="Only these tutorials.")] = None,
    check: Annotated[bool, Option("--check", help="Run them with your model, in a hidden browser.")] = False,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    api_key: ApiKey = None,
    as_json: AsJson = False,
) -> None:
    """List the tutorials, or check that your model can do them. Take the tour itself in Settings, Tutorials."""
    chosen = {name: lesson_named(name) for name in names or lessons()}
    if check:
        choice = ModelChoice(provider=provider, model=model, base_url=base_url, api_key=api_key)
        results = run_until_stopped(_check_all(chosen, choice, quiet=as_json))
        passed = sum(result["passed"] for result in results)
        show_json(results) if as_json else show(f"{passed} of {len(results)} tutorials passed.")
        raise typer.Exit(passed < len(results))
    if as_json:
        show_json([{"name": name, "title": each.title, "about": each.about} for name, each in chosen.items()])
    else:
        show("\n".join(f"{name:12} {each.about}" for name, each in chosen.items()))


def choice_for(card: Card, step: LessonStep, origin: str) -> Choice:
    """With nobody watching, only what the step is about is approved, and only on the practice site."""
    return "approve" if card.tool in step.approve and set(card.origins) <= {origin} else "reject"


async def _check_all(chosen: dict[str, Lesson], model: ModelChoice, *, quiet: bool) -> list[Json]:
    results = []
    async with own_host(headless=True, profile=None, browser_args=(), skill_paths=()) as host:
        for name, lesson in chosen.items():
            steps = await _check(host, name, lesson, model)
            passed = steps[-1].phase == "passed"
            checks = [{"step": state.step, **check.model_dump()} for state in steps for check in state.checks]
            results.append({"name": name, "passed": passed, "checks": checks})
            if not quiet:
                lines = [
                    f"  {'ok ' if each['passed'] else 'NOT'} step {each['step']}: {each['text']}" for each in checks
                ]
                show("\n".join([f"{name}: {'passed' if passed else 'failed'}", *lines]))
    return results


async def _check(host: Peer, name: str, lesson: Lesson, model: ModelChoice) -> list[TourState]:
    """The steps that were played. Those after a failure depend on it, and are left out."""
    origin = (await host.call(StartTour(tutorial=name))).origin
    played: list[TourState] = []
    # It answers the cards and questions of the tasks that `host` starts.
    Pie(host, lambda card: choice_for(card, lesson.steps[len(played)], origin), None)
    for _ in lesson.steps:
        played.append(await host.call(PlayStep(model=model)))
        if played[-1].phase != "passed":
            break
        await host.call(NextStep())
    await host.call(EndTour())
    return played
