"""The short way that plain words take past the Markdown parser."""

from hypothesis import example, given
from hypothesis import strategies as st

from rung.app.render.html import as_html
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import DARK
from rung.content.model.marks import MARK_START


@given(st.text(f"aé猫1 -,.;'’?!/()*_<&\"\n{MARK_START}", max_size=8), st.integers(1, 9))
@example("the dog's (old)  bone, 2/3.\n", 9)
def test_the_short_way_gives_what_parsing_would(text, width):
    # A blank line changes nothing, but rules the short way out.
    parsed = text + "\n\n"
    assert as_html(text) == as_html(parsed)
    assert render_markdown(text, width, DARK) == render_markdown(parsed, width, DARK)
