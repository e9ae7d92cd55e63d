import re

from hypothesis import given
from hypothesis import strategies as st

from rung.app.common.safe_text import safe_file_name


@given(st.text(), st.text())
def test_ids_make_tame_and_distinct_file_names(one, other):
    assert re.fullmatch(r"[A-Za-z0-9][\w-]{0,80}", safe_file_name(one), re.ASCII)
    assert (safe_file_name(one).lower() == safe_file_name(other).lower()) == (one == other)
