"""What a pass earns when a rerun does not confirm it, and what the instructor is shown."""

from datetime import date

import pytest

from rung.app.cli.instructor import students_runner
from rung.app.exams.hand_ins import HandIn
from rung.app.exams.roster import read_roster
from rung.app.homework.class_results import regrade_class
from rung.app.homework.rulings import Decisions
from rung.app.study.journal import Journal
from rung.app.tui.class_screen import ClassScreen
from tests.pilot import running
from tests.support import DOUBLE, edit_text, write_files

WRONG = "def f(x): return 0"


def claim_passes(report):
    for answer in report["answers"]:
        answer["passed"] = True


def pass_without_a_version(learner, given, version=None):
    """As Rung 0.2 logged it."""
    number = learner.collection.card_named("stats/t").number
    Journal(learner.collection).answer(number, True, card_version=version, seed=1, given=given)
    learner.clock.advance(minutes=1)


# A card that came from another course has 0 there.
@pytest.mark.parametrize("version", [None, 0])
def test_a_wrong_pass_without_a_version_holds_the_grade_for_the_instructor(term, version):
    ada = term.learner("ada")
    ada.answer("r")
    pass_without_a_version(ada, "Quito", version)
    ada.hand_in()
    assert term.passes() == {"self_reported": 1, "unconfirmed": 1}
    assert term.grade() is None
    out = term.folder / "grades"
    held = term.run("--out", out, "--format", "moodle")
    assert held.status == 1 and "(ada)" in held.err and "--excuse t" in held.err
    assert "ada" not in (out / "gradebook-moodle-2026-03-03.csv").read_text()
    assert term.grade("--reject-unconfirmed") == term.grade("--reject-unconfirmed", "--excuse", "p")
    assert term.grade("--reject-unconfirmed") == 25
    assert term.grade("--excuse", "t") == term.grade("--excuse", "#t", "--reject-unconfirmed") == 50
    assert term.run("--excuse", "t").status == 0
    assert "no card #tt" in term.run("--excuse", "tt").err


def test_an_unconfirmed_pass_holds_no_grade_that_it_could_not_change(term):
    ada = term.learner("ada")
    pass_without_a_version(ada, "Quito")
    ada.answer("t", "Lima")
    ada.hand_in()
    assert (term.grade(), term.run().status) == (25, 0)
    assert "#t is unconfirmed" in term.run().out


@pytest.mark.parametrize("has_updated", [False, True])
def test_a_pass_without_a_version_is_excused_if_the_report_shows_a_change(term, has_updated):
    ada = term.learner("ada")
    pass_without_a_version(ada, "Lima")
    edit_text(term.course / "one.md", "Lima", "Cuzco")
    if has_updated:
        ada.answer("t", "Quito")
        edit_text(ada.course / "one.md", "Lima", "Cuzco")
    ada.hand_in()
    assert (term.passes()["excused"], term.grade()) == (1, 25)


@pytest.mark.parametrize(
    "module", ["nowhere", "yaml", "rates", "__main__", pytest.param("x" * 300, id="long")]
)
def test_an_import_does_not_excuse_wrong_code(term, module):
    write_files(term.course, {"lib/rates.py": "TWO = 2"})
    ada = term.learner("ada")
    ada.answer("c", f"import {module}\n{WRONG}")
    ada.hand_in(claim_passes)
    assert (term.passes(), term.grade("--excuse", "c")) == ({"rejected": 1}, 0)


def test_a_module_that_is_missing_is_named_and_counts_once_it_is_there(term):
    ada = term.learner("ada")
    ada.answer("c", f"import nowhere\n{DOUBLE}")
    ada.hand_in(lambda report: (claim_passes(report), report["libraries"].update(scipy="0.1")))
    [doubt] = term.results()["students"][0]["doubts"]
    assert doubt["ruling"] == "rejected" and "imports nowhere" in doubt["reason"]
    write_files(term.course, {"lib/nowhere.py": ""})
    assert term.passes() == {"verified": 1}


def test_an_excused_pass_is_shown_with_its_student_and_its_reason(term):
    ada = term.learner("ada")
    ada.answer("t", "Lima")
    ada.answer("p", "1")
    ada.hand_in(lambda report: (claim_passes(report), report["libraries"].update(numpy="1.2.0")))
    edit_text(term.course / "one.md", "Lima", "Cuzco")
    printed = " ".join(term.run().out.split())
    assert "#t is excused, as the card has changed: =Ada (ada)" in printed
    assert "#p is excused, as they had another release of numpy: =Ada (ada)" in printed
    doubts = term.results()["students"][0]["doubts"]
    assert [(each["card"], each["given"]) for each in doubts] == [("t", "Lima"), ("p", "1")]


def test_an_import_that_is_edited_into_an_answer_is_no_change(term):
    write_files(term.course, {"lib/rates.py": "TWO = 2"})
    ada = term.learner("ada")
    ada.answer("c", WRONG)
    edited = {"given": f"import rates\n{WRONG}", "passed": True}
    ada.hand_in(lambda report: report["answers"][0].update(edited))
    assert term.passes() == {"rejected": 1}


async def test_the_screen_shows_what_holds_a_grade_back(term, collection, loader):
    ada = term.learner("ada")
    pass_without_a_version(ada, "Quito")
    files, roster = [HandIn(ada.hand_in())], read_roster(term.roster).students
    with students_runner(term.course, unconfined=False) as runner:
        results = regrade_class(runner, files, roster, date.max, Decisions(), lambda *_: None)
    screen = ClassScreen(results)
    async with running(collection, loader, lambda app: app.push_screen(screen)) as instructor:
        await instructor.sees("Problems: 1", "Rejected Excused")
        await instructor.press("enter")
        await instructor.sees("1 unconfirmed", "#t is unconfirmed", "Quito")
