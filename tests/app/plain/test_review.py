import pytest

from tests.support import DOUBLE, code, div, fence, predict, recall


def test_plain_review_does_every_kind_in_lines(study, rung):
    cards = [
        div(".recall #r", "Front", "Hint: A nudge", "Answer: Back"),
        div(".cloze #z", "The {{c1::gap}}"),
        div(".type #t", "Spell it", "Answer: colour"),
        predict("answer = 0.25", name="n"),
        div(".predict #o", "Prints?", fence("python shown", "print(1)\nprint(2)")),
        div(".choice #pick", "Pick", "Choices:\n- [x] one\n- [x] two"),
        code(DOUBLE),
        recall("later"),
    ]
    study("".join(cards))
    typed = [
        *(":hint", "", "y"),
        *(":undo", "", "y"),
        ":dunno",
        *("color", ":right"),
        *("1,500", "1/4"),
        *("1", "2", ":submit"),
        *("9", "2 1"),
        *("def f(x):", "    return x", ":run", ":submit", *DOUBLE.split("\n"), ":submit"),
        ":skip",
        *("gap", "y"),
    ]
    result = rung("review", "--plain", input="\n".join(typed) + "\n")
    for expected in (
        "A nudge",
        "Undid the pass",
        "Counted as right",
        "could mean",
        "Right on all 2",
    ):
        assert expected in result.out
    assert "5 of 7 new cards known" in result.out and "1 skipped" in result.out
    assert result.status == 0 and not set(result.out) & set("\x1b│─╭")
    assert rung("due", "--json").json["new"] == 0


def test_code_saved_later_arrives_in_plain_mode(study, rung, opened, typing, answers):
    study(code(DOUBLE))
    typing(
        ":edit",
        lambda: opened().write_text("def f(x):\n    y = x\n"),
        ":edit",
        lambda: opened().write_text(opened().read_text() + "    y += x\n"),
        ":show",
        "    return y",
        ":submit",
    )
    assert "Right on all" in rung("review", "--plain").out
    assert answers() == [(True, "def f(x):\n    y = x\n    y += x\n    return y\n")]


def test_plain_mode_adds_to_a_draft_rather_than_wiping_it(study, rung, typing, answers):
    study(code(DOUBLE))
    typing("def f(x):", ":quit", "    return 2 * x", ":submit")
    rung("review", "--plain")
    rung("review", "--plain")
    assert answers() == [(True, DOUBLE + "\n")]


def test_plain_mode_keeps_a_written_answer_as_it_is_typed(study, rung, typing, answers, home):
    study(div(".recall #w write=true", "Explain", "Answer: x"))
    typing("First thought", ":quit", "Second", ":submit", "y")
    rung("review", "--plain")
    assert "First thought" in rung("review", "--plain").out
    assert answers() == [(True, "First thought\nSecond")] and not any((home / "drafts").iterdir())


def test_suspending_in_plain_mode(study, rung):
    study(recall("a") + recall("b"))
    assert "Suspended." in rung("review", "--plain", input=":suspend\n\ny\n\n").out
    assert [card["suspended"] for card in rung("cards", "--json").json] == [True, False]


@pytest.mark.parametrize(
    ("side", "shown"),
    [("[c]: d", "[c]: d"), ("{{ x }}<!-- x -->", "(blank)"), ("{{ x }}", "(blank)")],
)
def test_a_side_is_never_left_empty(study, rung, side, shown):
    study(div(".recall #a", side, f"Answer: {side}", fence("python reference", "x = ''")))
    out = rung("review", "--plain", input="\ny\n").out
    assert f"course.\n{shown}\n" in out and f"Answer:\n{shown}\n" in out
