"""Lines that people put among a table's rows, and that must not be entered as one: totals, units and notes."""

import math
import re

TOTAL_WORD = r"(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|合计|总计|小计|汇总)"
TOTAL = re.compile(rf"{TOTAL_WORD}\s*[:：]?", re.IGNORECASE)
# "Total" and "East Total" could also be names, so these count only where the figures add up.
MAYBE_TOTAL = re.compile(rf"(.+ )?{TOTAL_WORD}[:：]?|{TOTAL_WORD} .+", re.IGNORECASE)
UNIT = re.compile(r"[$€£¥%]|[(\[（][^\d]{1,12}[)\]）]|[kcm]?[gm]|°[CF]")
AMOUNT = re.compile(r"[$€£¥]? ?(-?[0-9][0-9,.' \xa0]{0,30}?)(?:[.,]([0-9]{1,2}))? ?[$€£¥%]?")


def first_summary(rows: dict[int, list[str]]) -> tuple[int, str] | None:
    """The first such line, and what it looks like. Each row has a cell for every column."""
    lines = list(rows)
    first, last = lines[0], lines[-1]
    for line, cells in rows.items():
        label, *rest = filter(None, cells)
        if len(rest) + 1 < len(cells):
            at_edge = line in (first, last)
            if TOTAL.fullmatch(label) and (at_edge or (rest and all(map(AMOUNT.fullmatch, rest)))):
                return line, "totals"
            if at_edge and all(map(UNIT.fullmatch, (label, *rest))):
                return line, "units"
    above = [rows[line] for line in lines[:-1]]
    label, *rest = filter(None, rows[last])
    is_unlabelled = not rows[last][0] and AMOUNT.fullmatch(label) and len(above) > 1
    if (is_unlabelled or MAYBE_TOTAL.fullmatch(label)) and _adds_up(rows[last], above):
        return last, "totals"
    if above and not rest and last > lines[-2] + 1 and all(sum(map(bool, cells)) > 1 for cells in above):
        return last, "a note"
    return None


def _adds_up(cells: list[str], above: list[list[str]]) -> bool:
    return any(
        total and math.isclose(total, sum(_amount(row[column]) for row in above), abs_tol=0.005)
        for column, total in enumerate(map(_amount, cells))
    )


def _amount(text: str) -> float:
    found = AMOUNT.fullmatch(text)
    return float(f"{re.sub(r'[^0-9-]', '', found[1])}.{found[2] or 0}") if found else 0
