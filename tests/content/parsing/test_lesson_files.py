import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.app.render.markdown import render_markdown
from rung.app.render.palette import DARK, PLAIN
from rung.app.render.references import links_in
from rung.app.views.lesson_text import static_lines
from rung.content.model.lesson import Columns
from rung.content.parsing.course_files import BUNDLED_FOLDER
from rung.content.parsing.links import definition, read_glossary
from tests.support import div, fence, lesson, only_card, predict, read, recall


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


def test_a_cards_figure_waits_if_it_follows_the_answer():
    figure = fence("python figure", "fig")
    card = only_card(div(".recall #a", "Q", figure, "Answer: A", figure))
    assert [script.after for script in card.scripts] == [False, True]
    assert "fig" not in card.prompt + card.answer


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


def test_review_false_in_a_deck_is_reported():
    [problem] = read(recall("a", "review=false")).problems
    assert "never be asked" in problem.message


def test_columns_stand_side_by_side_until_there_is_no_room():
    block = Columns(line=1, cells=[(title, "text") for title in "ABCD"], across=2)
    wide, narrow = ([line.plain for line in static_lines(block, str, w, DARK)] for w in (60, 30))
    assert wide[0].split() == ["A", "│", "B"] and "┼" in wide[2] and len(wide) == 5
    assert [line for line in narrow if len(line) == 1] == list("ABCD")


def test_a_definition_list_is_a_legend_and_a_diagram_is_drawn_or_spoken():
    legend = render_markdown("$x_i$\n: an input\n\n$\\beta$\n: its weight", 60, DARK)
    assert [line.plain for line in legend] == ["xᵢ  an input", "β   its weight"]
    diagram = fence("mermaid", "flowchart LR\na[Fit] --> b[Test]")
    drawn, spoken = ("".join(map(str, render_markdown(diagram, 60, p))) for p in (DARK, PLAIN))
    assert "┌" in drawn and "Test" in spoken and "┌" not in spoken


def test_links_terms_and_images_are_found_outside_code():
    text = "[a *b*](x.md) [odds]{.term} ![pic](p.png) `[no](y.md)` [again](x.md) [m]{.badge}"
    assert [tuple(link) for link in links_in([text])] == [
        ("link", "a b", "x.md"),
        ("term", "odds", "odds"),
        ("image", "pic", "p.png"),
    ]


def test_a_glossary_forgives_case_plurals_and_wrapped_lines():
    glossary = read_glossary(["**Residual**", ": actual less", "fitted", "Loss", ": a cost"])
    assert definition("residuals", glossary) == "actual less fitted"
    assert definition("LOSSES", glossary) == "a cost"


TOUR = (BUNDLED_FOLDER / "tour/tour.md").read_text().split("\n")
PIECES = [*TOUR, "::: columns", "::: column", "::: optional", ":::", "## {", predict("answer = 1")]


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_lesson_reads_or_has_located_problems(lines):
    text = lesson("\n".join(lines))
    document = read(text)
    assert document.lesson or document.problems
    assert all(1 <= problem.line <= text.count("\n") + 1 for problem in document.problems)
