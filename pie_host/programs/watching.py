"""Whether a scheduled run brought news, and how to say it in a notification's few lines."""

import re

from pie_host.protocol.schedules import ScheduleRun

# A saved file's number, which differs on every run.
FILE_NUMBER = re.compile(r" \(\d+\)(?=\.\w+)")
EMPHASIS = re.compile(r"\*\*|`")
TOLD_LENGTH = 110
# How much of what two long lines share is kept, to say where they differ.
LEAD_IN = 40


def last_success(runs: list[ScheduleRun]) -> ScheduleRun | None:
    return next((run for run in runs if run.status == "done"), None)


def is_news(run: ScheduleRun, earlier: list[ScheduleRun]) -> bool:
    """A result is compared with the last result, so a night offline is told once and is no change of price."""
    if run.status != "done":
        return next((other.status for other in earlier if other.status), "done") == "done"
    before = last_success(earlier)
    return before is not None and _words(before.answer) != _words(run.answer)


def difference(before: str, after: str) -> tuple[str, str]:
    """What only `before` says, and what only `after` says."""
    old, new = (EMPHASIS.sub("", text).splitlines() for text in (before, after))
    shared = set(old) & set(new)
    gone, added = (" ".join(" ".join(line for line in lines if line not in shared).split()) for lines in (old, new))
    alike = next((at for at, (a, b) in enumerate(zip(f"{gone}\n", added, strict=False)) if a != b), 0)
    start = max(0, alike - LEAD_IN) if max(len(gone), len(added)) > TOLD_LENGTH else 0
    return _cut(gone, start), _cut(added, start)


def _words(answer: str) -> list[str]:
    return FILE_NUMBER.sub("", answer).split()


def _cut(text: str, start: int) -> str:
    return "…" * (start > 0) + text[start : start + TOLD_LENGTH] + "…" * (len(text) > start + TOLD_LENGTH)
