"""Markdown as HTML."""

from hypothesis import example, given
from hypothesis import strategies as st

from rung.app.render.html import as_html


@given(st.text("aé1 -,.;'’?!/()*_<&\"\n", max_size=8))
@example("the dog's (old) bone, 2/3.\n")
def test_the_short_way_for_plain_words_gives_what_parsing_would(text):
    # A blank line changes nothing, but rules the short way out.
    assert as_html(text) == as_html(text + "\n\n")
