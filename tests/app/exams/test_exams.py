import base64
import csv
import json
import re
import shutil

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from rung.app.common.errors import RungError
from rung.app.common.safe_text import safe_file_name
from rung.app.exams.analysis import analyse
from rung.app.exams.markbook import Markbook
from rung.app.exams.papers import Dealt, Paper, Seat, Submission, load
from rung.app.exams.prose import piles
from rung.app.exams.roster import Student, read_roster
from rung.app.exams.scoring import Score
from rung.app.exams.sitting import ExamSitting, submission_path
from rung.app.sandbox.workers import Workers
from tests.support import DOUBLE, EXAM, recall, write_files

ROSTER = "id,name\n007,Ada\n../x,=cmd()\nB,Bo\nb,Bee\n"


class Class:
    def __init__(self, rung, folder):
        self.rung, self.out, self.handed_in = rung, folder / "out", folder / "in"
        self.course = write_files(folder / "course", EXAM)
        roster = write_files(folder, {"roster.csv": ROSTER}) / "roster.csv"
        self.build = ["exam", "build", self.course, "mid", "--roster", roster, "--out", self.out]
        assert rung(*self.build, "--json").json == {"papers": 4}

    def paper_path(self, student):
        return self.out / "papers" / f"{safe_file_name(student)}.paper.json"

    def sit(self, student, number=None, choice="yes", code=DOUBLE, prose=""):
        paper = load(self.paper_path(student), Paper)
        path = self.handed_in / submission_path(self.paper_path(student)).name
        sitting = ExamSitting(paper, path, "", None)
        sitting.start()
        right = str(2 * int(paper.items[0].prompt.split()[1]))
        answers = [number or right, str(paper.items[1].choices.index(choice)), code, prose]
        for position, answer in enumerate(answers):
            sitting.answer(position, answer)
        sitting.finish()
        return path

    def mark(self):
        return self.rung("exam", "mark", self.out, self.handed_in, "--json").json

    def table(self, form="plain"):
        path = self.rung("exam", "results", self.out, "--format", form, "--json").json["gradebook"]
        with open(path, newline="") as file:
            return list(csv.reader(file))

    def totals(self):
        return {row[0]: row[2] for row in self.table()[1:]}


@pytest.fixture
def exam(rung, tmp_path):
    return Class(rung, tmp_path)


def test_papers_differ_and_hold_no_secret(exam):
    assert len(list((exam.out / "papers").iterdir())) == 4
    key = Markbook(exam.out).key
    assert "numpy" in key.versions and (exam.out / "key.json").stat().st_mode & 0o077 == 0
    for seat in key.seats:
        text = exam.paper_path(seat.student.id).read_text()
        blobs = [base64.b64decode(blob) for blob in re.findall(r'"example":"([^"]*)"', text)]
        for secret in ("SECRET", "2 * x", "rng", "card-", *(str(d.seed) for d in seat.items)):
            assert secret not in text and secret.encode() not in b"".join(blobs)
        assert list(json.loads(text)["files"]) == ["lib/given.py"]
    assert len({seat.items[0].fingerprint for seat in key.seats}) > 1
    assert "must not be lost" in exam.rung(*exam.build).err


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
    assert exam.totals() == {"007": "7.0", "../x": "0.0", "B": "3.0", "b": ""}
    feedback = (exam.out / "feedback" / f"{safe_file_name('B')}.txt").read_text()
    assert "3 of 10" in feedback and "of 250 cases" in feedback and "Mind the sign" in feedback
    assert "Mind the sign. (1)" in (exam.out / "items.csv").read_text()


def test_a_paper_that_was_only_paused_is_marked_and_listed(exam):
    path = exam.sit("007")
    assert exam.mark()["unfinished"] == []
    path.write_text(path.read_text().replace('"finished":true', '"finished":false'))
    [listed] = exam.mark()["unfinished"]
    assert listed.startswith("007: ") and exam.totals()["007"] == "7.0"


def test_no_papers_are_built_without_a_card_that_was_written_for_them(exam, tmp_path):
    write_files(exam.course, {"exam.md": EXAM["exam.md"] + recall("own")})
    assert "no draw matches #own" in exam.rung(*exam.build[:-1], tmp_path / "again").err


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


def test_prose_waits_for_a_person_and_marks_survive_a_regrade(exam):
    texts = ["the slope is steep", "bananas", "a steep slope", "ripe bananas"]
    for student, text in zip(("007", "../x", "B", "b"), texts, strict=True):
        exam.sit(student, prose=text)
    assert exam.mark()["waiting"] == 4 and set(exam.totals().values()) == {""}
    [pile] = piles(Markbook(exam.out))
    assert ["slope" in essay.score.given for essay in pile.essays] in (
        [1, 1, 0, 0],
        [0, 0, 1, 1],
    )
    for essay in pile.essays:
        assert pile.suggested(essay) == ({0} if "slope" in essay.score.given else set())
        pile.give(essay, 0.5, {0})
    assert exam.mark()["waiting"] == 0 and set(exam.totals().values()) == {"8.5"}


def test_gradebooks_keep_text_as_text(exam):
    exam.sit("../x")
    exam.mark()
    canvas = exam.table("canvas")
    assert canvas[0] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Midterm"]
    assert canvas[1:3] == [["Ada", "", "007", "", "", ""], ["'=cmd()", "", "../x", "", "", "7.0"]]
    assert exam.table("moodle")[:3] == [["ID number", "Midterm"], ["007", ""], ["../x", "7.0"]]


def test_marking_refuses_where_code_cannot_be_confined(exam, monkeypatch):
    exam.sit("007")
    exam.rung("trust", exam.course)
    monkeypatch.setattr(Workers.__init__, "__defaults__", ((), None, False))
    command = ["exam", "mark", exam.out, exam.handed_in]
    assert "--unconfined" in exam.rung(*command).err
    assert "Marked 1 of 4" in exam.rung(*command, "--unconfined").out


def test_a_students_code_cannot_read_the_key(exam):
    exam.sit("007", code=f"open({str(exam.out / 'key.json')!r})\n{DOUBLE}")
    exam.mark()
    assert exam.totals()["007"] == "3.0"


def test_a_failed_build_leaves_nothing(rung, tmp_path):
    broken = EXAM | {"deck.md": EXAM["deck.md"].replace("2 * n", "1 / 0"), "r.csv": ROSTER}
    course, out = write_files(tmp_path / "c", broken), tmp_path / "out"
    result = rung("exam", "build", course, "mid", "--roster", course / "r.csv", "--out", out)
    assert result.status == 2 and "ZeroDivisionError" in result.err and list(out.iterdir()) == []


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffID;Name\r\n007;Ada, L\r\n\r\n;\r\n12;Zoë\r\n",
        'Class of 2027,,\n\n id , name,\n007,"Ada, L",\n12,Zoe\u0308',
        "sep=;\nname;id\nAda, L;007\nZoë;12\n",
        "id\tFirst name\tSurname\n007\tAda,\tL\n12\tZoë\t\n",
    ],
)
def test_a_roster_as_spreadsheets_save_it(tmp_path, text):
    students = read_roster(write_files(tmp_path, {"r": text}) / "r")
    assert [(s.id, s.name) for s in students] == [("007", "Ada, L"), ("12", "Zoë")]


def test_a_canvas_export_keeps_canvass_own_ids(tmp_path):
    text = "Student,ID,SIS User ID,SIS Login ID,Section\n  Points Possible,,,,\nAda,55,007,ada,S1"
    assert read_roster(write_files(tmp_path, {"r": text}) / "r") == [
        Student("55", "Ada", "S1", "55", "007", "ada")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name\nAda", 'no column is headed "id"'),
        ("id,name\n1,a\n1,b", "also on line 2"),
        ("id,name\n,a", "line 2 has no id"),
        ("name,id\nAda, L,1", "more cells"),
        ('id,name\n1,"Ada\n2,Bo', "quote left open"),
        ("id\n1.2E+11", "lost digits"),
        ("id\n", "no students"),
        ("id\né".encode("latin-1"), "not UTF-8"),
    ],
)
def test_a_doubtful_roster_names_the_cause(tmp_path, text, cause):
    with pytest.raises(RungError, match=cause):
        read_roster(write_files(tmp_path, {"r": text}) / "r")


def test_item_analysis_against_scipy_and_statsmodels():
    rng = np.random.default_rng(0)
    shares = (rng.normal(size=(60, 1)) + rng.normal(size=(60, 4)) > 0).astype(float)
    points = [1, 2, 3, 4]
    seat = Seat(Student("s"), "", [Dealt(f"q{n}", 0, p, "") for n, p in enumerate(points)])
    marked = [(seat, [Score(s, choices=[f"{s:g}"]) for s in row.tolist()]) for row in shares]
    analysis = analyse([*marked, (seat, None), (seat, [Score(None)] * 4)])
    earned = shares * points
    covariance = np.cov(earned.T)
    assert analysis.students == 60
    assert analysis.alpha == pytest.approx(4 / 3 * (1 - np.trace(covariance) / covariance.sum()))
    for n, card in enumerate(analysis.cards):
        right = int(shares[:, n].sum())
        fit = stats.pearsonr(shares[:, n], earned.sum(axis=1) - earned[:, n])
        assert card.difficulty == pytest.approx(
            (right / 60, *proportion_confint(right, 60, method="wilson"))
        )
        assert card.discrimination == pytest.approx((fit.statistic, *fit.confidence_interval()))
        assert dict(card.choices) == {"1": right, "0": 60 - right}


SUBMISSION = msgspec.json.encode(Submission("s", "t", ["a"], build="b", title="T"))


@given(st.integers(0, len(SUBMISSION)), st.integers(0, 9), st.binary(max_size=6))
def test_any_damage_to_a_submission_is_a_message_about_that_file(tmp_path_factory, at, cut, junk):
    path = tmp_path_factory.getbasetemp() / "submission"
    path.write_bytes(SUBMISSION[:at] + junk + SUBMISSION[at + cut :])
    try:
        assert isinstance(load(path, Submission).answers, list)
    except RungError as error:
        assert str(error).startswith(str(path))


@given(st.text(), st.text())
def test_ids_make_tame_and_distinct_file_names(one, other):
    assert re.fullmatch(r"[A-Za-z0-9][\w-]{0,80}", safe_file_name(one), re.ASCII)
    assert (safe_file_name(one).lower() == safe_file_name(other).lower()) == (one == other)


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
