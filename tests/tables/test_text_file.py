import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from hea_design.tables.reading.sheets.text_file import TextFile

NOTES = ["it's Bob's", "~450", '5" bar', "C:\\data", "=SUM(A1;B1)", "x, y; z", "two\nlines", "a|b"]


@given(
    notes=st.lists(st.sampled_from(NOTES), min_size=1, max_size=3),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_no_note_hides_the_separator(notes, separator, quoting):
    rows = [["formula", "note", "YS"], *(["CoCrNi", note, "300"] for note in notes)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    assert list(TextFile(text.getvalue().encode()).rows()) == rows
