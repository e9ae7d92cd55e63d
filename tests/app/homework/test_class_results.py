"""What an instructor learns from a folder of reports."""

import shutil

from tests.support import DOUBLE, deck, edit_text, recall, write_files


def do_homework_one(learner):
    learner.answer("r")
    learner.answer("t", "Lima")
    learner.answer("p", lambda question: str(2 * int(question.prompt.split()[1])))
    learner.answer("c", DOUBLE)


def test_who_keeps_up_and_what_they_retain(term):
    ada, bo = term.learner("ada"), term.learner("bo")
    do_homework_one(ada)
    bo.answer("r")
    for learner in ada, bo:
        learner.clock.advance(days=10)
    do_homework_one(ada)
    ada.clock.advance(days=1)
    ada.answer("t", "Quito")
    ada.hand_in()
    bo.hand_in()
    results = term.results()
    assert [(s["id"], s["status"], s["retention"], s["overdue"]) for s in results["students"]] == [
        ("ada", "keeping up", 0.8, 0),
        ("bo", "stopped", None, 1),
    ]
    assert results["missing"] == ["cy"]


def test_the_cards_that_the_class_fails(term):
    for name in "ada", "bo":
        learner = term.learner(name)
        for _ in range(2):
            learner.answer("c", "def f(x): return abs(x + x)")
        learner.answer("p", lambda question: question.prompt.split()[1])
        learner.answer("t", "Lima" if name == "ada" else "Quito")
        learner.hand_in()
    cards = {card["id"]: card for card in term.results()["cards"]}
    assert [card["pass_rate"] for card in cards.values()] == [0, 0, 0.5]
    assert cards["c"]["mistakes"] == [{"message": "Mind the sign.", "students": 2}]
    assert cards["p"]["mistakes"] == [{"message": "Not doubled.", "students": 2}]
    assert cards["t"]["wrong_answers"] == [{"answer": "Quito", "students": 1}]


def test_an_upload_for_each_deadline_holds_only_those_with_a_grade(term):
    ada, bo = term.learner("ada"), term.learner("bo")
    do_homework_one(ada)
    ada.hand_in()
    bo.answer("r")
    bo.rate("c")
    bo.clock.advance(days=20)
    bo.answer("t", "Lima")
    bo.hand_in()
    out = term.folder / "grades"
    assert term.run("--out", out, "--format", "moodle").status == 0
    first, second = (path.read_text().splitlines() for path in sorted(out.glob("gradebook-*")))
    assert first == ["ID number,Statistics homework 2026-03-03", "ada,100.0", "bo,25.0"]
    assert second[1:] == ["bo,0.0"]
    rows = (out / "students.csv").read_text().splitlines()
    assert rows[1].startswith("ada,'=Ada,") and rows[3].startswith("cy,Cy,missing,")


def test_a_bad_file_costs_only_itself(term):
    ada = term.learner("ada")
    ada.answer("r")
    good = ada.hand_in()
    ada.hand_in(lambda report: report.update(student="zed"), "stranger")
    ada.hand_in(lambda report: report.update(student="bo", course="x", cards={"r": 1}), "other")
    ada.hand_in(lambda report: (report.update(student="cy"), report["answers"].append(3)), "odd")
    write_files(term.reports, {"cut.json": good.read_bytes()[:-9], "deep": "[" * 10**5})
    archive = shutil.make_archive(term.folder / "all", "zip", term.reports)
    result = term.rung("class", term.course, archive, "--roster", term.roster, "--json")
    counts = [len(result.json[name]) for name in ("students", "missing", "foreign", "unreadable")]
    assert (result.status, counts) == (1, [1, 2, 2, 3])


def test_reports_from_two_weeks_or_devices_count_each_answer_once(term):
    laptop = term.learner("ada")
    laptop.answer("r")
    laptop.hand_in(name="week1")
    laptop.answer("t", "Lima")
    laptop.hand_in(name="week2")
    assert term.passes() == {"verified": 1, "self_reported": 1}


def test_a_student_may_give_any_name_that_only_they_have(term):
    roster = "Student,ID,SIS User ID,SIS Login ID\nAda,5,6,ADA\nBo,6,7,bo\nCy,8,9,cy"
    write_files(term.folder, {"r.csv": roster})
    for name in "ada", "6":
        term.learner(name).hand_in()
    results = term.results()
    assert [student["id"] for student in results["students"]] == ["5"]
    assert "no one student" in results["foreign"][0]


def test_a_report_holds_one_course_and_replaces_only_a_report(rung, tmp_path):
    for name in "stats", "stats2":
        rung("add", write_files(tmp_path / name, recall(f"of-{name}")))
        rung("rate", f"{name}/of-{name}", "pass")
    out = tmp_path / "report.json"
    for _ in range(2):
        assert rung("report", "stats", "--student", "7", "--out", out, "--json").json == {
            "answers": 1
        }
    assert "stats2" not in out.read_text() and tmp_path.name not in out.read_text()
    deck = tmp_path / "stats" / "deck.md"
    assert rung("report", "stats", "--student", "7", "--out", deck).status == 2
    assert deck.read_text() == recall("of-stats")


def test_a_deck_has_the_name_that_its_students_see(term):
    write_files(term.course, {"week/three-001.md": "---\ndue: 2026-03-20\n---\n" + recall("n")})
    ada = term.learner("ada")
    ada.answer("n")
    ada.hand_in()
    results = term.results()
    assert results["deadlines"][-1]["titles"] == [results["cards"][0]["topic"]] == ["week::three"]


def test_homework_that_a_students_copy_lacks_is_pointed_out(term):
    ada = term.learner("ada")
    do_homework_one(ada)
    ada.hand_in()
    assert term.results()["notices"] == []
    edit_text(term.course / "one.md", "#t", "#peru")
    write_files(term.course, {"three.md": deck("n", due="2026-03-24")})
    results = term.results()
    assert results["students"][0]["homework"][0]["grade"] == 75
    [notice] = results["notices"]
    assert "(ada) is graded on 1 card" in notice and "#peru" in notice
