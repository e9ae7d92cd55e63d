"""Which logged passes are believed."""

import json
import os
import re

import pytest

from rung.app.exams.practice import Practice, named_exam
from rung.app.exams.prose import piles
from rung.app.homework import regrading
from rung.app.study.journal import Journal
from tests.support import DOUBLE, DOUBLE_TESTS, code, div, edit_text, exercise, predict, write_files

WRONG_SIGN = "def f(x): return abs(x + x)"


def doubled(question):
    return str(2 * int(question.prompt.split()[1]))


def claim_passes(report):
    for answer in report["answers"]:
        answer["passed"] = True


def test_a_pass_is_verified_or_self_reported(term):
    ada = term.learner("ada")
    for card, response in ("t", "lima"), ("p", doubled), ("c", DOUBLE), ("r", None):
        ada.answer(card, response)
    ada.answer("t", "Lyma", override=True)
    ada.rate("c")
    ada.hand_in()
    assert term.passes() == {"verified": 3, "self_reported": 3}


def test_a_miss_that_is_edited_into_a_pass_is_rejected(term):
    ada = term.learner("ada")
    for card, response in ("t", "Quito"), ("p", "1"), ("c", WRONG_SIGN):
        ada.answer(card, response)
    ada.hand_in(claim_passes)
    assert term.passes() == {"rejected": 3}
    assert term.results()["students"][0]["homework"][0]["grade"] == 0


@pytest.mark.parametrize(
    ("card", "right", "wrong"),
    [
        (div(".choice #x", "Which?", "Choices:\n- [x] a\n- [ ] b\n- [x] `c`"), ["a", "c"], ["b"]),
        (div(".order #x", "Order.", "Steps:\n- a\n- b\n- c"), ["a", "b", "c"], ["c", "b", "a"]),
        (
            div(".match #x", "Match.", "Pairs:\n- a :: 1\n- b :: 2"),
            ["a :: 1", "b :: 2"],
            ["a :: 2", "b :: 1"],
        ),
        (predict("answer = {'a: b': 1, 'c': True}", name="x"), ["1", "yes"], ["2", "yes"]),
        (predict("answer = [[1, 2], [3, 4]]", name="x"), ["1 2; 3 4"], ["1 3; 2 4"]),
        (
            exercise("", name="x", starter="def f(x): ...", reference=DOUBLE, tests=DOUBLE_TESTS),
            [DOUBLE],
            [WRONG_SIGN],
        ),
    ],
)
def test_every_way_of_answering_is_regraded_from_the_log(term, card, right, wrong):
    write_files(term.course, {"more.md": card})
    ada = term.learner("ada")
    ada.answer("x", lambda question: question.response_from(right))
    ada.answer("x", lambda question: question.response_from(wrong))
    ada.hand_in(claim_passes)
    assert term.passes() == {"verified": 1, "rejected": 1}


def test_a_card_changed_since_is_never_held_against_the_student(term):
    ada = term.learner("ada")
    ada.answer("p", doubled)
    ada.answer("t", "Cuzco")
    for course in term.course, ada.course:
        edit_text(course / "one.md", "answer = 2 * n", "answer = 3 * n")
        edit_text(course / "one.md", "Lima", "Cuzco")
    ada.hand_in()
    assert term.passes() == {"excused": 1, "changed": 2}
    results = term.results()
    assert results["students"][0]["homework"][0]["in_time"] == 2
    assert [card["changed"] for card in results["cards"]] == [1, 1]


def test_a_change_to_a_module_changes_only_the_cards_that_use_it(term):
    card = predict("from rates import RATE\nanswer = RATE", name="x")
    write_files(term.course, {"more.md": card, "lib/rates.py": "RATE = 5"})
    ada = term.learner("ada")
    ada.answer("x", "5")
    ada.answer("p", "1")
    write_files(term.course, {"lib/rates.py": "RATE = 6"})
    ada.hand_in(claim_passes)
    assert term.passes() == {"excused": 1, "rejected": 1, "changed": 1}


def test_other_libraries_excuse_only_a_scripted_card(term):
    ada = term.learner("ada")
    ada.answer("p", "1")
    ada.answer("t", "Quito")
    ada.hand_in(lambda report: (claim_passes(report), report["libraries"].update(numpy="1.2.0")))
    assert term.passes() == {"excused": 1, "rejected": 1}


def test_one_answer_cannot_spoil_the_next(term):
    ada = term.learner("ada")
    ada.answer("c", "import math\nmath.fsum = None\ndef f(x): return 2 * x")
    ada.answer("c", "import math\ndef f(x): return int(math.fsum([x, x]))")
    ada.hand_in()
    assert term.passes() == {"verified": 2}


def test_the_next_run_reruns_only_what_is_new_or_changed(term):
    ada = term.learner("ada")
    ada.answer("p", doubled)
    ada.answer("c", DOUBLE)
    ada.hand_in()
    assert [term.results()["rerun"] for _ in range(2)] == [2, 0]
    ada.answer("p", doubled)
    ada.hand_in()
    assert term.results()["rerun"] == 1
    edit_text(term.course / "one.md", "Write `f`", "Write out `f`")
    assert term.results()["rerun"] == 1


def test_a_student_whose_time_runs_out_has_no_grade_until_the_next_run(term, monkeypatch):
    ada = term.learner("ada")
    ada.answer("c", DOUBLE)
    ada.hand_in()
    with monkeypatch.context() as patch:
        patch.setattr(regrading, "SECONDS_FOR_A_STUDENT", -1)
        results = term.results()
    assert results["students"][0]["homework"][0]["grade"] is None
    assert "run this again" in results["notices"][0]
    assert term.results()["students"][0]["homework"][0]["grade"] == 25


def test_no_logged_text_or_date_can_stop_the_run(term):
    texts = ["", "\0", "\x1b[2J", "(" * 5000, "9" * 50_000, "1e999", "-" * 10**5 + "1", "x" * 10**6]
    texts += ["import os; os._exit(3)", "import os; os.close(3); os.close(4)", "input()", None]
    ada = term.learner("ada")
    for card in "t", "p", "c":
        ada.answer(card, DOUBLE if card == "c" else "1")

    def spoil(report):
        days = ["0001-01-01", "9999-12-31"]
        report["written"] = days[1]
        report["answers"] = [
            answer | {"given": text, "time": 2 * at + passed, "passed": passed, "day": days[passed]}
            for answer in report["answers"]
            for at, text in enumerate(texts)
            for passed in (False, True)
        ]

    ada.hand_in(spoil)
    assert term.passes() == {"rejected": 3 * len(texts)}
    printed = term.run("--out", term.folder / "grades")
    assert printed.status == 0 and "\x1b" not in printed.out


def sit_practice(learner, respond, own_mark=None):
    """The course's one exam. `respond` is a function of its one item."""
    practice = Practice(learner.collection)
    practice.begin(*named_exam(learner.collection, None), trust=True)
    sitting = practice.sitting(None)
    sitting.start()
    sitting.answer(0, respond(practice.paper.items[0]))
    sitting.finish()
    practice.marker(trust=True)()
    for pile in piles(practice.book):
        pile.give(pile.essays[0], own_mark, set())
    practice.conclude()


def practice_on(term, card, **files):
    exam = '---\nexam: try\ndraw:\n  - {query: "tag:tried"}\n---\n'
    deck = f"---\ntags: [tried]\ndue: 2026-03-04\n---\n{card}"
    write_files(term.course, {"exam.md": exam, "more.md": deck, **files})
    # Older than any answer, by the learner's clock too.
    os.utime(term.course / "more.md", (1, 1))
    return term.learner("ada")


RATE = predict("from rates import RATE\nanswer = RATE", name="x")


def test_a_pass_in_a_practice_test_outlives_a_mended_module(term):
    ada = practice_on(term, RATE, **{"lib/rates.py": "RATE = 5"})
    sit_practice(ada, lambda _: "5")
    ada.hand_in()
    assert term.passes() == {"verified": 1}
    for course in term.course, ada.course:
        write_files(course, {"lib/rates.py": "RATE = 66"})
    ada.hand_in()
    assert term.passes() == {"excused": 1, "changed": 1}


def test_a_mark_that_a_learner_gave_in_a_practice_test_is_self_reported(term):
    ada = practice_on(term, predict("answer = 5", name="x"))
    sit_practice(ada, lambda _: "five or so", own_mark=1.0)
    ada.hand_in()
    assert term.passes() == {"self_reported": 1}


def test_code_from_a_practice_test_is_rerun_on_the_inputs_that_marked_it(term):
    ada = practice_on(term, code(DOUBLE, cases="yield (int(rng.integers(10**12)),)", name="x"))

    def wrong_on_the_example(item):
        [example] = re.findall(r"\d+", item.input(lambda: None).example[0].text)
        return f"def f(x): return 0 if x == {example} else 2 * x"

    sit_practice(ada, wrong_on_the_example)
    ada.hand_in()
    assert term.passes() == {"verified": 1}


def test_a_pass_that_was_logged_without_a_version_is_never_rejected(term):
    ada = practice_on(term, RATE, **{"lib/rates.py": "RATE = 5"})
    number = ada.collection.card_named("stats/x").number
    Journal(ada.collection).answer(number, True, seed=1, given="5")
    ada.hand_in()
    assert term.passes() == {"verified": 1}
    for course in term.course, ada.course:
        write_files(course, {"lib/rates.py": "RATE = 66"})
    ada.hand_in()
    assert term.passes() == {"unconfirmed": 1}


def test_other_libraries_on_either_device_excuse_a_pass(term):
    laptop, desktop = term.learner("ada"), term.learner("desktop")
    laptop.answer("p", "1")
    laptop.hand_in(lambda report: (claim_passes(report), report["libraries"].update(numpy="1.2.0")))
    desktop.clock.advance(minutes=3000)
    desktop.hand_in(lambda report: report.update(student="ada"))
    assert term.passes() == {"excused": 1}


def test_code_that_missed_only_on_a_further_case_is_not_done_by_a_rewording(term):
    ada = term.learner("ada")

    def tires(question):
        core = question.exercise.suite.core
        return (
            f"calls = []\ndef f(x):\n    calls.append(x)\n    return 2 * x * (len(calls) <= {core})"
        )

    ada.answer("c", tires)
    [answer] = json.loads(ada.hand_in().read_bytes())["answers"]
    assert not answer["passed"]
    edit_text(term.course / "one.md", "Write `f`", "Write out `f`")
    assert term.results()["students"][0]["homework"][0]["in_time"] == 0


def test_a_module_that_only_the_answer_imports_may_have_changed(term):
    write_files(term.course, {"lib/rates.py": "TWO = 2"})
    ada = term.learner("ada")
    ada.answer("c", "from rates import TWO\ndef f(x): return TWO * x")
    ada.answer("c", f"import math, scipy.stats\n{WRONG_SIGN}")
    ada.hand_in(claim_passes)
    write_files(term.course, {"lib/rates.py": "DOUBLE = 2"})
    assert term.passes() == {"excused": 1, "rejected": 1, "changed": 1}


def test_a_new_title_for_the_course_excuses_nothing(term):
    write_files(term.course, {"more.md": RATE, "lib/rates.py": "RATE = 5"})
    ada = term.learner("ada")
    ada.answer("x", "1")
    ada.hand_in(claim_passes)
    edit_text(term.course / "course.toml", "Statistics", "Statistics 101")
    assert term.passes() == {"rejected": 1}
