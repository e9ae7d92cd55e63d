"""Texts on which a careless search would take hours. Nothing is timed: the test would not end."""

import pytest

from rung.content.formats.html import from_html
from rung.content.formats.markdown_decks import read_markdown
from rung.content.formats.moodle.cards import cards_of
from rung.content.formats.moodle.gift import read_gift
from rung.content.formats.moodle.pictures import Pictures
from rung.content.formats.notes import Skipped
from rung.content.formats.templates import TEXT_FILTERS, Template, TemplateError
from rung.content.parsing.spans import Spans
from tests.support import lesson, read

MANY = 200_000


def test_fences_that_never_close():
    assert len(read("- ```\n" * MANY).problems) == MANY


def test_a_lesson_of_endless_sections():
    assert "at most 500 sections" in read(lesson("## a\n" * MANY)).problems[0].message


@pytest.mark.parametrize("opening", ["\\(", "\\[", "[$]", "[latex]", "[sound:", "<a"])
def test_a_field_of_openings(opening):
    assert from_html(opening * MANY).replace("\\", "") == (opening * MANY).replace("\\", "")


def test_a_template_of_openings_and_a_field_with_no_readings():
    assert Template("<script" * MANY).render({}, {}) == ""
    assert Template("<!--<button" * MANY).render({}, {}) == "<!--<button" * MANY
    assert Template("{{kana:A}}").render({"A": "a" * 10**6}, TEXT_FILTERS) == "a" * 10**6


def test_a_template_that_multiplies_its_field():
    with pytest.raises(TemplateError, match="over 32 MB"):
        Template("{{A}}" * MANY).render({"A": "a" * MANY}, {})


@pytest.mark.parametrize("opening", ["![", "<!--SR:", "\\```", "<!-- "])
def test_a_markdown_deck_of_openings(opening, tmp_path):
    (tmp_path / "deck.md").write_text(f"a::b{opening * MANY}c")
    [note] = read_markdown(tmp_path / "deck.md").entries
    assert note.answer == f"b{opening * MANY}c"


@pytest.mark.parametrize("ending", ["", "~~~"])
def test_spans_among_fences_that_close_late_or_never(ending):
    assert Spans("- ~~~\n" * MANY + ending).at(MANY) == ("code" if ending else "prose")


@pytest.mark.parametrize(
    "opening", ["<pre>", "<code ", "[tex]", "\\(", "![", "<br> ", "{=", "{1:SA:"]
)
def test_a_question_of_openings(opening):
    text = "[html]" + (opening * MANY)[:MANY] + "{T}"
    [entry] = read_gift(text, Pictures())
    assert isinstance(entry, Skipped) or len(list(cards_of([entry]))) == 1
