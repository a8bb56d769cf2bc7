"""Timetables, stitching and exports, on inputs that hypothesis makes up."""

import csv
import io
import json
import time
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pie_host.programs.exports import table_bytes
from pie_host.programs.stitching import overlap_start, stitch
from pie_host.programs.timetable import next_run
from pie_host.protocol.extraction import ListRow
from pie_host.protocol.schedules import Timetable

TIMES = st.sampled_from(["00:00", "01:30", "02:30", "23:59"]) | st.times().map(lambda at: f"{at:%H:%M}")
# Around the nights on which the clocks change in 2027.
MOMENTS = st.sampled_from([1804975200, 1806192000, 1824940800, 1825563600]).flatmap(
    lambda change: st.floats(change - 90_000, change + 90_000)
)
ROWS = st.lists(st.tuples(st.text(), st.text(" \t\r\n=+-@1,\"'\ufeff\uffff\x00")), max_size=4)


@pytest.fixture(scope="module", params=["EST5EDT,M3.2.0,M11.1.0", "CET-1CEST,M3.5.0,M10.5.0/3"])
def zone(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


@given(at=TIMES, days=st.sets(st.integers(0, 6), min_size=1), start=MOMENTS)
def test_a_timetable_runs_once_on_each_of_its_days_when_the_clocks_change(zone, at, days, start):
    timetable, runs = Timetable(at=at, days=list(days)), [start]
    for _ in days:
        runs.append(next_run(timetable, runs[-1]))
    assert runs == sorted(set(runs)) and runs[-1] - start <= (7 * 24 + 1) * 3600
    local = [datetime.fromtimestamp(run) for run in runs[1:]]
    assert {moment.weekday() for moment in local} == days
    # An hour that the clocks skip is run an hour later.
    assert all(f"{moment:%H:%M}" == at or (at[:2], moment.hour) == ("02", 3) for moment in local)


@given(st.lists(st.sampled_from("ab"), max_size=200), st.integers(2, 60), st.integers(1, 6), st.data())
def test_scrolling_by_any_steps_keeps_each_row_once(words, shown, abreast, data):
    rows = [ListRow(top=at // abreast * 30, cells={"word": word}) for at, word in enumerate(words)]
    known, first = [], 0
    while True:
        stitch(known, [row for row in rows[first : first + shown * abreast] if row.top >= overlap_start(known)])
        if first + shown * abreast >= len(rows):
            break
        first += data.draw(st.integers(1, shown - 1)) * abreast
    assert known == rows


@settings(deadline=None, max_examples=60)
@given(ROWS)
def test_any_text_can_be_exported_and_none_is_a_formula(rows):
    columns = ["A", "B"]
    assert [tuple(row.values()) for row in json.loads(table_bytes(".json", columns, rows))] == rows
    _, *read = csv.reader(io.StringIO(table_bytes(".csv", columns, rows).decode("utf-8-sig"), newline=""))
    for cells, row in zip(read, rows, strict=True):
        for cell, text in zip(cells, row, strict=True):
            assert cell in (text, f"'{text}") and not cell.lstrip().startswith(("=", "@"))
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(".xlsx", columns, rows))).active
    assert not any(cell.data_type == "f" for row in sheet for cell in row)
