import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.content.model.cards import Tolerance
from rung.content.parsing.course_files import BUNDLED_FOLDER
from rung.content.parsing.document import read_document
from tests.support import DOUBLE, code, div, fence, only_card, predict, read, recall

SAMPLE = (BUNDLED_FOLDER / "regression" / "00-first-steps.md").read_text("utf-8")


def test_a_card_is_split_into_its_parts():
    card = only_card(
        div(
            '.recall #a tags="x y"',
            "Prompt",
            fence("text", "Answer: inside a fence\n:::"),
            "Hint: one",
            "Answer: first\n\nsecond",
            "Hint: two",
            "Points:\n- p1\n  goes on\n- p2",
            "Why: because",
        )
    )
    assert card.prompt == "Prompt\n```text\nAnswer: inside a fence\n:::\n```"
    assert (card.answer, card.why, card.tags) == ("first\n\nsecond", "because", ("x", "y"))
    assert (card.hints, card.points) == (("one", "two"), ("p1\ngoes on", "p2"))


def test_reverse_makes_a_second_card():
    cards = read(recall("a", "reverse=true")).cards
    assert [(c.id, c.prompt, c.answer) for c in cards] == [
        ("a", "Front of a", "Back of a"),
        ("a:reverse", "Back of a", "Front of a"),
    ]


def test_options_are_typed():
    card = only_card(predict("answer = 1", attributes='tolerance=5% unit="kg m" timeout=2.5'))
    assert (card.tolerance, card.unit, card.timeout_seconds) == (
        Tolerance(relative=0.05),
        "kg m",
        2.5,
    )


@pytest.mark.parametrize("margin", ["", "  ", "> "])
def test_a_script_is_hidden_wherever_it_stands(margin):
    script = "\n".join(
        margin + line for line in fence("python reference", "answer = 7").split("\n")
    )
    card = only_card(div(".predict #p", "How much?", "Why: because", script))
    assert card.script("reference").source == "answer = 7"
    assert "7" not in card.prompt + card.why


@pytest.mark.parametrize(("first", "rest"), [("- - ", "    "), ("1. > ", "   > ")])
def test_a_script_is_hidden_behind_several_bullets(first, rest):
    script = f"{first}```python reference\n{rest}answer = 7\n{rest}```"
    card = only_card(div(".predict #p", "How much?", script))
    assert (card.prompt, card.script("reference").source) == ("How much?", "answer = 7")


SECRET = "answer = 'SECRET'"


@pytest.mark.parametrize(
    ("broken", "line", "message"),
    [
        (div(".recal #a", "Q", "Answer: A"), 1, 'did you mean "recall"'),
        (div(".flashcard #a", "Q", "Answer: A"), 1, "unknown kind"),
        (div("#a", "Q", "Answer: A"), 1, "no kind"),
        (div(".recall", "Q", "Answer: A"), 1, "no #id"),
        (div(".recall #a revers=true", "Q", "Answer: A"), 1, 'did you mean "reverse"'),
        (div(".recall #a tags=“x y”", "Q", "Answer: A"), 1, "straight quotes"),
        (div(".recall #a", "Q", "Anwser: A"), 3, 'did you mean "Answer:"'),
        (div(".recall #a", "Q", "Answer: A", "Answer: B"), 4, "a second"),
        (div(".recall #a", "Answer: A"), 1, "no prompt"),
        (div(".recall #a:c1", "Q", "Answer: A"), 1, "generated card"),
        ("::: {.recall #a}\nQ\nAnswer: A\n\n", 1, "never closed"),
        (" ::: {.recall #a}\nQ\n", 1, "start of the line"),
        (div(".cloze #a", "{{c1::open"), 1, "never closed"),
        (div(".cloze #a", "no blank"), 1, "needs a blank"),
        (div(".choice #a", "Q", "Choices:\n- [ ] a\n- [ ] b"), 1, "marked right"),
        (div(".choice #a", "Q", "Choices:\n- [x] a\n- [ ] b\nReason: it is a"), 6, "last choice"),
        (div(".recall id=a", "Q", "Answer: A"), 1, "as #a"),
        (div(".type #a", "Q", "Answer: two\nlines"), 3, "one line"),
        (predict(SECRET, attributes="tolerance=wide"), 1, "tolerance takes"),
        (div(".predict #a", "Q", fence("python refrence", SECRET)), 3, 'did you mean "reference"'),
        (div(".predict #a", "Q", fence("reference", SECRET)), 3, "language, then the role"),
        (div(".predict #a", "Q", fence("{.python .reference}", SECRET)), 3, "then the role"),
        (div(".predict #a", "Q", "```python shown", fence("python reference", SECRET)), 3, "fence"),
        (div(".predict #a", "{{ x }}", fence("python shown", "print(1)")), 1, "needs a reference"),
        (code(DOUBLE, fence("python mistake", DOUBLE)), 16, "message in quotes"),
        (div(".code #a", "Q", fence("python reference", DOUBLE)), 1, "needs a cases script"),
    ],
)
def test_a_broken_card_is_reported_and_its_neighbour_still_works(broken, line, message):
    document = read(broken + recall("good"))
    assert [card.id for card in document.cards] == ["good"]
    assert any(p.line == line and message in p.message for p in document.problems), (
        document.problems
    )


def test_cards_are_found_in_other_blocks_but_not_in_fences_or_comments():
    text = f"::: {{.note #n}}\n{recall('in')}:::\n````\n{recall('x')}````\n<!--\n{recall('y')}-->\n"
    document = read(text)
    assert ([card.id for card in document.cards], document.problems) == (["in"], [])


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", " \t \n"),
        str.rstrip,
        lambda text: text.replace("Answer:", "answer:").replace("Why:", "WHY:"),
    ],
    ids=["crlf", "cr", "bom", "trailing spaces", "no final newline", "letter case"],
)
def test_a_file_as_people_save_it_gives_the_same_cards(resave):
    document = read(resave(SAMPLE))
    assert (document.cards, document.problems) == (read(SAMPLE).cards, [])


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_as_the_cause(encoding):
    [problem] = read_document("deck.md", recall("café").encode(encoding)).problems
    assert "not UTF-8" in problem.message


PIECES = [*SAMPLE.split("\n"), ":::", "::: x", "```", "<!--", "-->", "---", "{{c1::", "}}", "$$"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=40))
def test_any_text_gives_cards_or_located_problems(lines):
    text = "\n".join(lines)
    document = read(text)
    assert all(1 <= problem.line <= len(text.splitlines()) + 1 for problem in document.problems)
    assert all("python reference" not in card.prompt for card in document.cards)


@given(st.integers(5, SAMPLE.count("\n") - 1))
def test_losing_any_line_never_loses_a_card_in_silence_or_shows_a_script(index):
    lines = SAMPLE.split("\n")
    document = read("\n".join(lines[:index] + lines[index + 1 :]))
    assert document.problems or len(document.cards) >= len(read(SAMPLE).cards) - 1
    assert len(document.cards) >= len(read(SAMPLE).cards) - 2
    assert not any("answer =" in card.prompt for card in document.cards)


def test_a_mistakes_message_may_hold_backticks():
    card = only_card(code(DOUBLE, fence('python mistake "Use `abs`."', DOUBLE)))
    assert card.script("mistake").message == "Use `abs`."


def test_a_cards_figure_waits_if_it_follows_the_answer():
    figure = fence("python figure", "fig")
    card = only_card(div(".recall #a", "Q", figure, "Answer: A", figure))
    assert [script.after for script in card.scripts] == [False, True]
    assert "fig" not in card.prompt + card.answer


def test_review_false_in_a_deck_is_reported():
    [problem] = read(recall("a", "review=false")).problems
    assert "never be asked" in problem.message
