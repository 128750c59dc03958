"""Tables and times: whatever is written reads back, and whatever is read gives a value or a ValueError."""

import contextlib
import csv
import io
from datetime import datetime, timedelta, timezone

from classes import QUICK
from hypothesis import given
from hypothesis import strategies as st

from autograder.formats.sheets import amount, as_text, csv_bytes, from_text, read_sheet, verbatim
from autograder.formats.tables import read_table
from autograder.formats.text import number, printable
from autograder.formats.times import read_span, read_time

CELLS = st.text(st.sampled_from("ab1 ,;\t|\"'\r\n=-é李"), max_size=8)
ROWS = st.lists(st.lists(CELLS, min_size=2, max_size=2), max_size=6)
TIMES = st.datetimes(datetime(1970, 1, 2), datetime(2999, 12, 30))


@QUICK
@given(ROWS, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_a_table_reads_back(rows, separator, quoting):
    rows = [["id", "name", "note"], *([f"s{at}", *row] for at, row in enumerate(rows))]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    assert [row.cells for row in read_table(text.getvalue()).rows] == [[cell.strip() for cell in row] for row in rows]


@QUICK
@given(rows=ROWS, separator=st.sampled_from(",;"))
def test_cells_come_back_as_they_were(tmp_path_factory, rows, separator):
    rows = [["id", "name", "note"], *([f"s{at}", *row] for at, row in enumerate(rows))]
    path = tmp_path_factory.getbasetemp() / "verbatim.csv"
    path.write_bytes(csv_bytes(rows, separator))
    assert verbatim(read_sheet(path, lambda cells: "id" in cells, "")) == rows


@QUICK
@given(st.text() | st.from_regex(r"[-+]?\d{1,400}([.,]\d)?(e\d{1,4})?", fullmatch=True))
def test_any_text_is_read_or_refused(text):
    amount(text)
    for read in (read_table, read_time, read_span):
        with contextlib.suppress(ValueError):
            read(text)


@QUICK
@given(CELLS.filter(lambda cell: not cell.startswith("'")))
def test_text_is_never_a_formula(cell):
    assert from_text(as_text(cell)) == printable(cell)
    assert not as_text(cell + "x").lstrip().startswith(("=", "-"))


@QUICK
@given(st.decimals(-1000, 1000, places=4), st.sampled_from(".,"))
def test_a_number_reads_back_exactly(value, point):
    assert amount(number(float(value)).replace(".", point)) == value


@QUICK
@given(TIMES, st.sampled_from(["%Y-%m-%dT%H:%M", "%d.%m.%Y %H:%M", "%A, %d %B %Y, %I:%M %p", "%b %d, %Y at %H:%M"]))
def test_a_time_reads_back(time, form):
    assert read_time(time.strftime(form)) == time.replace(second=0, microsecond=0)


@QUICK
@given(TIMES, st.integers(-12 * 60, 14 * 60))
def test_an_offset_is_kept(time, minutes):
    time = time.replace(tzinfo=timezone(timedelta(minutes=minutes)))
    assert read_time(time.isoformat()).isoformat() == time.isoformat()


@QUICK
@given(st.integers(0, 3000), st.integers(0, 99))
def test_a_span_reads_back(days, minutes):
    assert read_span(f"{days} days {minutes}m") == timedelta(days=days, minutes=minutes)
