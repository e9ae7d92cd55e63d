import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.content.parsing.course_files import BUNDLED_FOLDER
from tests.support import div, fence, lesson, predict, read, recall


def read_lesson(*body):
    document = read(lesson(*body))
    assert document.problems == []
    return document.lesson


def test_headings_make_the_core_the_optional_chapters_and_the_deck():
    found = read_lesson(
        "Opening",
        "## One {minutes=5}\nText\n### Minor",
        '## Depth {.optional .advanced minutes=20 summary="Why"}',
        f"## Two {{#second minutes=7}}\n{recall('asked', 'review=false')}",
        f"## Cards {{.deck}}\n{recall('later')}",
    )
    assert found.outline[3:] == (12, (), ("one", "second"))
    [chapter] = found.optional
    assert (chapter.minutes, chapter.summary, chapter.advanced) == (20, "Why", True)
    assert [card.id for card in found.core[1].cards] == ["asked"]
    assert [card.id for card in found.cards] == ["later"]


def test_a_sections_scripts_build_on_the_opening_and_on_each_other():
    found = read_lesson(
        fence("python setup", "a"),
        "## One",
        fence("python", "b"),
        fence("python sketch", "c"),
        fence("python figure height=9", "d"),
        "## Two",
        fence("python", "e"),
    )
    *_, figure = found.core[0].blocks
    assert ([s.source for s in figure.earlier], figure.script.height) == (["a", "b"], 9)
    assert [script.source for script in found.core[1].scripts] == ["a", "e"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("## A {.optionl}", 'did you mean "optional"'),
        ("## A {minutes=soon}", "whole number"),
        (fence("python figur", "SECRET"), 'did you mean "figure"'),
        (fence("python figure hieght=3", "SECRET"), 'did you mean "height"'),
        (fence("python reference", "SECRET"), "outside any card"),
        (div(".recal #a", "Q", "Answer: SECRET"), "unknown kind"),
        (div(".predict #a typo=1", "Q", fence("python reference", "SECRET")), "no attribute"),
        (div(".note titel=x", "Text"), 'did you mean "title"'),
        (div(".columns", "Loose text"), "only ::: column"),
    ],
)
def test_a_faulty_block_is_reported_and_shows_no_secret(body, message):
    document = read(lesson(body, "Still here"))
    assert any(message in problem.message for problem in document.problems)
    shown = repr(list(document.lesson.sections()))
    assert "Still here" in shown and "SECRET" not in shown


TOUR = (BUNDLED_FOLDER / "tour/tour.md").read_text("utf-8").split("\n")
PIECES = [*TOUR, "::: columns", "::: column", "::: optional", ":::", "## {", predict("answer = 1")]


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_lesson_reads_or_has_located_problems(lines):
    text = lesson("\n".join(lines))
    document = read(text)
    assert document.lesson or document.problems
    assert all(1 <= problem.line <= text.count("\n") + 1 for problem in document.problems)
