import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.app.render.code import squeezed
from rung.app.render.html import as_html
from rung.app.render.inline import plain_text
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import DARK, PLAIN
from rung.content.parsing.placeholders import escaped
from tests.support import div, fence, only_card


def shown(markdown, width=40, palette=DARK):
    return "\n".join(line.plain.rstrip() for line in render_markdown(markdown, width, palette))


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("[bold]df['col'][/bold] <b>x</b>", "[bold]df['col'][/bold] <b>x</b>"),
        ("**a** and\n*b* <!-- note -->", "a and b"),
        ("$a*b*c$", "a ∗ b ∗ c"),
        ("$5 and $10, or $5-$10", "$5 and $10, or $5-$10"),
        (r"`$x^2$` \$y\$", "$x^2$ $y$"),
        (r"$\nosuch{x}$", r"$\nosuch{x}$"),
        ("日本語の\n文章", "日本語の文章"),
        ("- a\n  - b\n\n1. c", "• a\n  • b\n\n1. c"),
        ("```python\nx = [1]\n```", "│ x = [1]"),
        ("$$\na\n- b\n$$", "    a − b"),
        ("\x1b]0;title\x07 &#27;[2J \x9b", "␛]0;title␇ �[2J �"),
    ],
)
def test_markdown(markdown, expected):
    assert shown(markdown) == expected


@pytest.mark.parametrize(
    "text", ["[c]: d", "[a]: b\n[c]: d", "#", ">", "-", "[]()", "~~~", "<br>", "&nbsp;", "> [c]: d"]
)
def test_text_that_would_show_as_nothing_shows_as_written(text):
    assert shown(text) == shown(text, palette=PLAIN) == text
    assert html.unescape(as_html(text).replace("<br />", "")) == text


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("[c]\n\n[c]: d", "c"),
        ("<!-- SECRET -->", ""),
        ("# <!-- SECRET -->", "#"),
        ("![](a.png)", "[image: a.png]"),
        ("---", "─" * 40),
    ],
)
def test_definitions_and_comments_stay_hidden(markdown, expected):
    assert shown(markdown) == expected


def test_a_table_lines_up_with_wide_characters():
    lines = render_markdown("| 語 | n |\n|---|--:|\n| 勉強 | 1 |\n| a | 10 |", 40, DARK)
    assert len({line.cell_len for line in lines}) == 1
    assert shown("| a | b |\n|---|---|\n| 1 | 2 |", palette=PLAIN) == "a | b\n1 | 2"


@pytest.mark.parametrize(
    "text",
    [
        "a {{c1::b}} c",
        "`a {{c1::b}}`",
        "```python\na = {{c1::b}}\n```",
        "$a + {{c1::b}}$",
        "$$a + {{c1::b}}$$",
    ],
)
def test_a_cloze_stands_out_in_prose_code_and_maths(text):
    card = only_card(div(".cloze #z", text))
    for markdown, marked in ((card.prompt, "[…]"), (card.revealed, "b")):
        [line] = render_markdown(markdown, 40, DARK)
        assert [line.plain[s.start : s.end] for s in line.spans if s.style == DARK.blank] == [
            marked
        ]


def test_code_is_highlighted():
    [line] = render_markdown("```sql\nSELECT 'a'\n```", 40, DARK)
    assert len({span.style for span in line.spans}) >= 3


PIECES = [
    *"*_`$|#>[]()!\\\n ",
    "$$",
    "```",
    "- ",
    "1. ",
    "|---|",
    "語",
    "word",
    "\x1b",
    "\ue000",
    r"\frac",
]
markdown = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@given(markdown, st.integers(30, 90))
def test_any_markdown_fits_its_width_and_holds_no_control_character(text, width):
    for line in render_markdown(text, width, DARK):
        assert line.cell_len <= width and "\x1b" not in line.plain and "\n" not in line.plain


@given(st.text("*_`$|~[]()<>&;#!\\ab1", min_size=1))
def test_escaped_text_shows_as_itself(text):
    assert plain_text(escaped(text)) == text


def test_a_printed_table_that_is_slightly_too_wide_stays_aligned():
    table = "=" * 20 + "\nname            coef\nx               0.25"
    assert squeezed(table, 14) == "=" * 14 + "\nname      coef\nx         0.25"


def test_a_line_after_a_break_starts_at_the_margin():
    assert [line.plain for line in render_markdown("a<br>\nb<br> c", 40, PLAIN)] == ["a", "b", "c"]


def test_a_definition_list_is_a_legend_and_a_diagram_is_drawn_or_spoken():
    legend = render_markdown("$x_i$\n: an input\n\n$\\beta$\n: its weight", 60, DARK)
    assert [line.plain for line in legend] == ["xᵢ  an input", "β   its weight"]
    diagram = fence("mermaid", "flowchart LR\na[Fit] --> b[Test]")
    drawn, spoken = ("".join(map(str, render_markdown(diagram, 60, p))) for p in (DARK, PLAIN))
    assert "┌" in drawn and "Test" in spoken and "┌" not in spoken
