"""Long text in parts that a model can afford, and search over it."""

import math
import re
import textwrap
from itertools import accumulate

from pie_host.protocol.errors import PieError

# In UTF-8 bytes, which follow tokens more closely than characters do across languages.
PART_SIZE = 24_000
LONGEST_LINE = 2000
SEARCH_SIZE = 8000
# Chinese has no spaces, so each pair of characters counts as a word.
TERM = re.compile(r"(?=([\u3400-\u9fff]{2}))|([^\W\u3400-\u9fff]+)")


def size_of(lines: list[str]) -> int:
    return len("\n".join(lines).encode(errors="replace"))


def split_parts(lines: list[str], size: int = PART_SIZE) -> list[list[str]]:
    if len(lines) < size and size_of(lines) <= size:
        return [lines]
    parts: list[list[str]] = [[]]
    used = 0
    for line in lines:
        for piece in textwrap.wrap(line, LONGEST_LINE) if len(line) > LONGEST_LINE else (line,):
            cost = len(piece.encode(errors="replace")) + 1
            if used + cost > size and parts[-1]:
                parts.append([])
                used = 0
            parts[-1].append(piece)
            used += cost
    return parts


def first_part(lines: list[str], size: int = PART_SIZE) -> list[str]:
    ends = accumulate(map(len, lines))
    return split_parts(lines[: next((at for at, end in enumerate(ends, 1) if end > size), len(lines))], size)[0]


def one_part(lines: list[str], number: int, call: str) -> str:
    """`call` is the call that gives another part, with {} where its number goes."""
    parts = split_parts(lines)
    if not 1 <= number <= len(parts):
        raise PieError(f"There is no part {number}. The parts are 1 to {len(parts)}.", "invalid")
    text = "\n".join(parts[number - 1])
    if len(parts) == 1:
        return text
    if number == len(parts):
        return f"{text}\n(Part {number}, the last.)"
    return f"{text}\n(Part {number} of {len(parts)}. For more: {call.format(number + 1)}, or search=.)"


def search_lines(lines: list[str], query: str) -> str:
    """The lines that best match, in document order, each under its heading or table header."""
    phrase = " ".join(query.casefold().split())
    terms = {pair or word for pair, word in TERM.findall(phrase)} | {phrase}
    located = [(number, line) for number, part in enumerate(split_parts(lines), 1) for line in part]
    folded = [line.casefold() for _, line in located]
    scores: dict[int, float] = {}
    for term in terms:
        hits = [index for index, line in enumerate(folded) if term in line]
        for index in hits:
            scores[index] = scores.get(index, 0) + math.log(1 + len(folded) / len(hits))
    if not scores:
        return f'Nothing on the page matches "{query}". Try other words.'
    best = max(scores.values())
    ranked = sorted((index for index in scores if scores[index] >= best / 2), key=lambda i: (-scores[i], i))
    texts = [line for _, line in located]
    chosen: set[int] = set()
    used = shown = 0
    for index in ranked:
        passage = _passage(texts, index) - chosen
        used += size_of([texts[at] for at in passage])
        if used > SEARCH_SIZE and shown:
            break
        chosen |= passage
        shown += 1
    told = []
    for index in sorted(chosen):
        if index - 1 not in chosen:
            told.append(f"… (part {located[index][0]})" if located[-1][0] > 1 else "…")
        told.append(texts[index])
    if shown < len(ranked):
        told.append(f"(The best {shown} of {len(ranked)} matches. Add words to narrow them.)")
    return "\n".join(told)


def _passage(lines: list[str], index: int) -> set[int]:
    """A line, its heading, and either its table's header or its neighbours."""
    heading = next((at for at in range(index, -1, -1) if lines[at].startswith("#")), index)
    if " | " in lines[index]:
        return {heading, index, next((at + 1 for at in range(index, 0, -1) if " | " not in lines[at]), index)}
    return {heading, *range(max(index - 1, 0), min(index + 3, len(lines)))}
