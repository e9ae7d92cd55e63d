"""Exercism's Markdown."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.content.formats.exercism_text import sections, tidied, with_sketches

CODE = "```python\n# a title\ngrid[a][b] <b>\n\n\n[a]: b\n```"


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("# Instructions\n\nDo it.", "Do it."),
        ("[`f`][A  b]\n\n[a b]: https://x.org/f_(g)", "[`f`](https://x.org/f_%28g%29)"),
        ("[a][] [a]\n\n[a]: <https://x.org> 'X'", "[a](https://x.org) [a](https://x.org)"),
        ("grid[row][column] of <list>", "grid[row][column] of <list>"),
        ("[concept:python/sets]()", "[sets](https://exercism.org/tracks/python/concepts/sets)"),
        ("[docs](/docs) [below](#b) [it](../a.md)", "[docs](https://exercism.org/docs) below it"),
        ("[x.__len__](#a)", r"x.\_\_len\_\_"),
        ("![A\ncat](https://x.org/c) ![Dog](d.png)", "![A cat](https://x.org/c) (A picture: Dog)"),
        ('<img alt="Cat" src="https://x.org/c">', "![Cat](https://x.org/c)"),
        ("<b>2<sup>n</sup></b> `<b>`\n<br>\n<!-- lint -->", "**2^n** `<b>`"),
        ("So.[^1]\n\n[^1]: Why.", "So.\\[1\\]\n\n\\[1\\] Why."),
        (f"{CODE}\n\n[a]: https://x.org", CODE),
        (
            "~~~~exercism/caution\nSee [it].\n```\nx\n```\n[it]: https://x.org\n~~~~",
            "> **Caution**\n>\n> See [it](https://x.org).\n> ```\n> x\n> ```",
        ),
    ],
)
def test_what_only_the_website_could_show_is_rewritten(theirs, ours):
    assert tidied(theirs) == ours


def test_headings_divide_a_text_but_comments_in_code_do_not():
    text = f"Start\n## The `f`\n{CODE}\n### Deeper\nEnd"
    assert sections(text) == [("", "Start"), ("The `f`", f"{CODE}\n### Deeper\nEnd")]
    assert with_sketches(text).count("```python sketch\n") == 1


PIECES = [*"[]()!`\n ^:#a", "<b>", "<br>", "~~~~", "exercism/note", "https://x", "<!--", "-->"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_a_listing_comes_through_whatever_follows_it(text):
    assert tidied(f"{CODE}\n\n{text}").startswith(CODE)


@pytest.mark.parametrize("opening", ["[", "[a](", "[a][", "[^", "<a b=", "<img ", "<br>a", "\n a"])
def test_a_text_of_openings_is_read_in_good_time(opening):
    """Nothing is timed: a careless search would not end."""
    assert tidied("x" + opening * 100_000).startswith("x")
