"""Joining the readings of a list that scrolls, so that each row is kept once."""

from pie_host.protocol.extraction import ListRow

# Rows that are read again, to find where the new ones start.
OVERLAP = 40


def overlap_start(known: list[ListRow]) -> float:
    return known[-OVERLAP:][0].top - 1 if known else 0


def stitch(known: list[ListRow], window: list[ListRow]) -> None:
    """Add the rows of `window` that follow `known`. Content finds the overlap, and position settles a tie."""
    if not known or not window:
        known += window
        return
    # Cards that stand side by side share a top, so the window may reach further back than OVERLAP.
    starts = range(max(0, len(known) - 2 * OVERLAP), len(known))
    fits = [
        start
        for start in starts
        if all(old.cells == new.cells for old, new in zip(known[start:], window, strict=False))
    ]
    if fits:
        start = min(fits, key=lambda start: abs(known[start].top - window[0].top))
        known[start : start + len(window)] = window
    else:
        # Some cells changed, such as a time or a row that was still loading. The newer reading wins.
        while known and known[-1].top > window[0].top - 1:
            known.pop()
        known += window
