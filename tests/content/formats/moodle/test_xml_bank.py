"""Moodle XML, the types of question that only it has, and its limits."""

import pytest

from rung.app.common.errors import RungError
from rung.content.formats.moodle import bank, xml_bank
from rung.content.formats.moodle.formulas import value_of
from tests.moodle_fixture import answer, calculated, question, quiz, text


@pytest.fixture
def read_one(read):
    return lambda *parts: read(quiz(question(*parts)), ".xml")


def test_several_right_choices_with_hints_and_feedback(read_one):
    found = read_one(
        "multichoice",
        "<p>Metals?</p>",
        "<single>false</single><shuffleanswers>0</shuffleanswers>",
        answer("tin", 50) + answer("lead", 50) + answer("neon", -100, "A gas."),
        text("hint", "Two are.") + text("hint", ""),
        text("correctfeedback", "Your answer is correct."),
        text("incorrectfeedback", "Read chapter 2."),
        "<tags><tag><text>easy</text></tag></tags>",
    )
    card = found.card
    assert (card.answer, card.shuffle, found.reasons) == ("tin\nlead", False, [])
    assert (card.hints, card.tags) == (("Two are.",), ("easy",))
    assert card.why == "neon → A gas.\n\n*If you were wrong:* Read chapter 2."


@pytest.mark.parametrize(("first", "second"), [("false", "true"), ("Wahr", "Falsch")])
def test_true_or_false_in_any_order_or_language(read_one, first, second):
    card = read_one("truefalse", "Q", answer(first, 0), answer(second, 100)).card
    assert card.answer == ("True" if second == "true" else "False")


def test_a_typed_answer_is_plain_text_and_case_is_never_ignored_silently(read_one):
    assert read_one("shortanswer", "Q", answer(r"<a\*b>", 100)).card.accepted == (r"\<a\*b>",)
    found = read_one("shortanswer", "Q", answer("Sn", 100), "<usecase>1</usecase>")
    assert (found.card.kind, found.card.write) == ("recall", True)
    assert "case" in found.reasons[0]


def test_a_number_is_in_the_unit_whose_multiplier_is_one(read_one):
    unit = "<unit><multiplier>{}</multiplier><unit_name>{}</unit_name></unit>"
    units = f"<units>{unit.format(100, 'cm')}{unit.format(1, 'm')}</units>"
    found = read_one("numerical", "Q", answer("2.5", 100), units)
    assert found.card.unit == "m"
    assert found.reasons == ["it takes an answer in m only, and not in cm"]


def test_an_essay_is_compared_with_its_marking_notes(read_one):
    card = read_one(
        "essay", "Why?", text("graderinfo", "So."), text("generalfeedback", "See 2.")
    ).card
    assert (card.write, card.answer, card.why) == (True, "So.", "See 2.")


def test_each_embedded_answer_is_a_card_that_gives_no_other_away(read_one):
    found = read_one("cloze", r"A {1:SA:=tin~=Sn} B {:MC:no#Not \} so~=yes} C {2:NM:=3,5:0.5}")
    typed, choice, number = found.cards
    assert typed.accepted == ("tin", "Sn")
    assert (choice.answer, choice.why) == ("yes", "no → Not } so")
    assert (number.scripts[0].source, number.tolerance.absolute) == ("answer = 3.5", 0.5)
    assert choice.prompt.startswith(r"A \_\_\_\_\_ B [?] C \_\_\_\_\_")


def test_a_gap_offers_the_words_of_its_group(read_one):
    words = [("tin", 1), ("soft", 2), ("neon", 1), ("hard", 2)]
    boxes = [f"<dragbox><text>{w}</text><group>{group}</group></dragbox>" for w, group in words]
    _, second = read_one("ddwtos", "[[1]] is [[2]]", *boxes).cards
    assert ([choice.text for choice in second.choices], second.answer) == (["soft", "hard"], "soft")


def test_ordering(read_one):
    assert read_one("ordering", "Q", answer("a", 1), answer("b", 2)).card.steps == ("a", "b")


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        (question("stack", "Q"), 'the type "stack"'),
        (question("essay", "Q", "<hidden>1</hidden>"), "hidden"),
        (question("essay", '<a href="@@PLUGINFILE@@/a.csv">a</a>'), "the file a.csv"),
        (question("essay", "<audio>a</audio>"), "<audio>"),
        (question("cloze", "{1:SA:=a"), "never closed"),
        (calculated("{a}?", "__import__('os')", a=[1]), "cannot work out"),
        (calculated("{a}?", "1/{a}", a=[1, 0]), "no value"),
        (calculated("{a}?", "{a}"), "no values"),
    ],
)
def test_what_cannot_be_asked_is_listed(read, written, reason):
    found = read(quiz(written), ".xml")
    assert not found.cards
    assert reason in found.reasons[0]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("round(2.5)", 3),
        ("round(1.005, 2)", 1.01),
        ("{a} % 4", -3),
        ("{a}**2", 49),
        ("PI() / pi()", 1),
    ],
)
def test_formulas_are_worked_out_as_in_php(formula, value):
    assert value_of(formula, {"a": -7.0}) == value


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        ('<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "expand"),
        ('<!DOCTYPE quiz SYSTEM "quiz.dtd"><quiz/>', "expand"),
        ("<quiz>" + "<a>" * 51, "nested more than 50"),
        ("<quiz><question>" + "<a/>" * 100_001, "over 100,000 elements"),
        ("<html/>", "not Moodle XML"),
        ("<quiz>\n<question>&nbsp;", "line 2"),
    ],
    ids=range(6),
)
def test_xml_that_expands_or_is_broken_is_refused(read, document, reason):
    with pytest.raises(RungError, match=reason):
        read(document, ".xml")


def test_limits(read, monkeypatch):
    monkeypatch.setattr(bank, "MAX_QUESTIONS", 2)
    with pytest.raises(RungError, match="at most 2 questions"):
        read("a{T}\n\n" * 3)
    with pytest.raises(RungError, match="lines"):
        read("\n" * (bank.MAX_GIFT_LINES + 1))
    monkeypatch.setattr(xml_bank, "MAX_CATEGORIES", 2)
    with pytest.raises(RungError, match="over 2 categories"):
        read(quiz('<question type="category"/>' * 3), ".xml")
    monkeypatch.setattr(bank, "MAX_XML_BYTES", 5)
    with pytest.raises(RungError, match="over the limit"):
        read("<quiz/>", ".xml")
