"""A course with two homeworks, and students who really review it."""

import json
import shutil
from datetime import UTC, datetime

import pytest

from rung.app.collection.collection import Collection
from rung.app.collection.courses import add_course
from rung.app.homework.reporting import write_report
from rung.app.questions.answering import Answering
from rung.app.study.journal import Journal
from rung.app.study.question_loader import QuestionLoader
from rung.app.study.sitting import Sitting
from tests.support import DOUBLE, FakeClock, code, div, fence, predict, recall, write_files

SIGN = fence('python mistake "Mind the sign."', "def f(x): return abs(2 * x)")
COURSE = {
    "course.toml": 'id = "stats"\ntitle = "Statistics"',
    "one.md": "---\ntitle: One\ndue: 2026-03-03\n---\n"
    + recall("r")
    + div(".type #t", "Capital of Peru?", "Answer: Lima")
    + predict(
        "n = rng.integers(9, 10**6)\nanswer = 2 * n\nmistakes = {'Not doubled.': n}",
        "Double {{ n }}",
    )
    + code(DOUBLE, SIGN, cases="for s in (1, -1): yield (s * int(rng.integers(1, 999)),)"),
    "two.md": "---\ntitle: Two\ndue: 2026-03-17\n---\n" + recall("later"),
}


class Learner:
    """A student with a data folder, a clock and a copy of the course of their own."""

    def __init__(self, name, term):
        self.name, self.term, self.clock = name, term, FakeClock()
        self.clock.now = datetime(2026, 3, 2, 12, tzinfo=UTC)
        self.course = shutil.copytree(term.course, term.folder / f"{name}-course")
        self.collection = Collection(term.folder / f"{name}-home", self.clock, bundled=False)
        add_course(self.collection, self.course)

    def answer(self, card, response=None, override=False):
        """`response` may be a function of the question. A recall card is passed."""
        self.collection.refresh()
        with QuestionLoader(self.collection) as loader:
            sitting = Sitting(self.collection, loader, ahead=True)
            while (turn := sitting.advance()).card.id != card:
                pass
            answering = Answering(question := turn.question.result(), turn)
            answering.submit(response(question) if callable(response) else response or "")
            if question.is_self_graded:
                answering.rate(True)
            if override:
                answering.override()
        self.clock.advance(minutes=1)

    def rate(self, card):
        Journal(self.collection).answer(self.collection.card_named(f"stats/{card}").number, True)

    def hand_in(self, edit=None, name=None):
        path = self.term.reports / f"{name or self.name}.json"
        write_report(self.collection, self.collection.course("stats"), self.name, path)
        if edit:
            report = json.loads(path.read_bytes())
            edit(report)
            path.write_text(json.dumps(report))
        return path


class Term:
    def __init__(self, rung, folder):
        self.rung, self.folder, self.reports = rung, folder, folder / "reports"
        self.course = write_files(folder / "course", COURSE)
        self.roster = write_files(folder, {"r.csv": "id,name\nada,=Ada\nbo,Bo\ncy,Cy"}) / "r.csv"
        self.learners = []

    def learner(self, name):
        self.learners.append(Learner(name, self))
        return self.learners[-1]

    def run(self, *options):
        return self.rung("class", self.course, self.reports, "--roster", self.roster, *options)

    def results(self, *options):
        return self.run("--json", *options).json

    def grade(self, *options):
        """The one student's, for the first deadline."""
        [student] = self.results(*options)["students"]
        return student["homework"][0]["grade"]

    def passes(self, *options):
        [student] = self.results(*options)["students"]
        return {k: student[k] for k in PASSES if student[k]}


PASSES = ("verified", "self_reported", "rejected", "excused", "unconfirmed", "changed")


@pytest.fixture
def term(rung, tmp_path):
    term = Term(rung, tmp_path)
    yield term
    for learner in term.learners:
        learner.collection.__exit__(None)
