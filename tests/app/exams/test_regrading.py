"""Marking a class's submissions, and marking them again after the course has changed."""

import shutil

import pytest

from rung.app.common.safe_text import safe_file_name
from rung.app.sandbox.workers import Workers
from tests.support import DOUBLE, predict, write_files
from tests.systems import needs_linux


def test_marking_reruns_and_one_student_cannot_spoil_the_batch(exam):
    exam.sit("007")
    exam.sit("../x", number="1", choice="no", code="def f(x):\n    while True: pass")
    path = exam.sit("B", number="1,500", code="def f(x): return 2 * abs(x)")
    path.write_text(path.read_text().replace('{"rung"', '{"score": 100, "rung"'))
    shutil.copy(path, exam.handed_in / "B (1).json")
    write_files(exam.handed_in, {"sub/cut.json": path.read_text()[:50], "x.pdf": b"\xff\x00"})
    write_files(exam.handed_in, {"forged": path.read_text().replace('"B"', '"b"')})
    outcome = exam.mark()
    assert (outcome["marked"], outcome["missing"]) == (3, ["b"])
    assert [len(outcome[k]) for k in ("duplicate", "foreign", "unreadable", "flagged")] == [
        1,
        1,
        2,
        1,
    ]
    totals = exam.totals()
    assert float(totals.pop("B")) == pytest.approx(3, abs=0.1)
    assert totals == {"007": "7.0", "../x": "0.0", "b": ""}
    feedback = (exam.out / "feedback" / f"{safe_file_name('B')}.txt").read_text()
    assert " of 10" in feedback and "of 250 cases" in feedback and "Mind the sign" in feedback
    assert "Mind the sign. (1)" in (exam.out / "items.csv").read_text()


def test_a_paper_that_was_only_paused_is_marked_and_listed(exam):
    path = exam.sit("007")
    assert exam.mark()["unfinished"] == []
    path.write_text(path.read_text().replace('"finished":true', '"finished":false'))
    [listed] = exam.mark()["unfinished"]
    assert listed.startswith("007: ") and exam.totals()["007"] == "7.0"


def test_a_fixed_reference_rescores_but_a_changed_prompt_only_flags(exam):
    exam.sit("007", number="-1")
    exam.mark()
    deck = exam.course / "deck.md"
    deck.write_text(deck.read_text().replace("answer = 2 * n", "answer = -1"))
    assert exam.mark()["changed"] == ["007, question 1 (#card-p): 0 → 2"]
    deck.write_text(
        deck.read_text().replace("answer = -1", "answer = 5").replace("Double", "Halve")
    )
    outcome = exam.mark()
    assert outcome["changed"] == [] and "prompt has changed" in outcome["flagged"][0]
    assert exam.totals()["007"] == "7.0"


def test_marking_refuses_where_code_cannot_be_confined(exam, monkeypatch):
    exam.sit("007")
    exam.rung("trust", exam.course)
    monkeypatch.setattr(Workers.__init__, "__defaults__", ((), None, False))
    command = ["exam", "mark", exam.out, exam.handed_in]
    assert "--unconfined" in exam.rung(*command).err
    assert "Marked 1 of 4" in exam.rung(*command, "--unconfined").out


@needs_linux
def test_a_students_code_cannot_read_the_key(exam):
    exam.sit("007", code=f"open({str(exam.out / 'key.json')!r})\n{DOUBLE}")
    exam.mark()
    assert exam.totals()["007"] == "3.0"


def test_a_later_slip_in_the_course_does_not_undo_a_fix(exam):
    exam.sit("007", number="-1")
    deck = exam.course / "deck.md"
    for old, new in (("answer = 2 * n", "answer = -1"), ("#card-p", "#renamed")):
        deck.write_text(deck.read_text().replace(old, new))
        outcome = exam.mark()
    assert "broken or gone" in outcome["flagged"][0] and exam.totals()["007"] == "7.0"


def test_accepting_a_second_choice_costs_nobody(exam):
    exam.sit("007", choice="yes")
    exam.sit("B", choice="no")
    deck = exam.course / "deck.md"
    deck.write_text(deck.read_text().replace("[ ] no", "[x] no"))
    exam.mark()
    assert exam.totals()["007"] == exam.totals()["B"] == "7.0"


def test_accepting_a_second_choice_on_a_predict_card_costs_nobody(exam):
    exam.edit("exam.md", '"kind:predict"', '"card-p"')
    exam.edit("exam.md", '"kind:choice"', '"card-x"')
    card = predict('answer = "yes"', "Agree?", "Choices:\n- yes\n- no\n- maybe", name="card-x")
    write_files(exam.course, {"more.md": card})
    shutil.rmtree(exam.out)
    exam.rung(*exam.build)
    for student, choice in ("007", "yes"), ("B", "no"), ("b", "maybe"):
        exam.sit(student, choice=choice)
    exam.edit("more.md", '"yes"', '["yes", "no"]')
    exam.mark()
    assert exam.totals() == {"007": "7.0", "B": "7.0", "b": "6.0", "../x": ""}


def test_scores_from_before_a_fix_are_not_kept_in_silence(exam):
    elsewhere = exam.sit("007", number="-1")
    exam.mark()
    answers = elsewhere.read_bytes()
    elsewhere.unlink()
    exam.sit("B", number="-1")
    assert exam.mark()["flagged"] == []
    exam.edit("deck.md", "answer = 2 * n", "answer = -1")
    [flagged] = exam.mark()["flagged"]
    assert flagged.startswith("#card-p has changed") and "Ada (007)" in flagged
    assert "Bo" not in flagged
    elsewhere.write_bytes(answers)
    assert exam.mark()["flagged"] == [] and exam.totals()["007"] == "7.0"


def test_a_paused_copy_does_not_replace_a_finished_one_that_was_marked_earlier(exam):
    path = exam.sit("007")
    exam.mark()
    path.unlink()
    paused = exam.sit("007", number="1", choice="no", code="")
    paused.write_text(paused.read_text().replace('"finished":true', '"finished":false'))
    [listed] = exam.mark()["unfinished"]
    assert "left out" in listed and exam.totals()["007"] == "7.0"
