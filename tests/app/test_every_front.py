"""One answer gets one verdict and one record, whichever front it is given through."""

import sqlite3
from contextlib import closing
from typing import NamedTuple

import pytest

from rung.app.authoring.preview import Preview
from rung.app.collection.lessons import find_lesson
from rung.app.exams.markbook import Markbook
from rung.app.exams.papers import Paper, load
from rung.app.exams.sitting import ExamSitting
from rung.app.questions.kinds import pose
from rung.app.tui.cards.view import CardView
from rung.app.tui.exam.sitting import ExamScreen
from rung.app.tui.preview import Previewer
from tests.pilot import running
from tests.support import DOUBLE, code, div, fence, lesson, only_card, predict, write_files

RIGHT, WRONG, AGAIN = "right", "wrong", "asked again"
STARTER = "def f(x):\n    ..."
CARDS = {
    "text": div(".type #c", "Capital?", "Answer: Lima"),
    "number": predict("answer = 1500", name="c"),
    "output": div(".predict #c", "Output?", fence("python shown", "print(1); print(2)")),
    "choice": div(".choice #c shuffle=false", "Sure?", "Choices:\n- [ ] no\n- [x] yes"),
    "code": code(DOUBLE),
    "order": div(".order #c", "Count.", "Steps:\n- one\n- two\n- three"),
    "match": div(".match #c", "Pair.", "Pairs:\n- a :: one\n- b :: two\n- c :: three"),
    "several": predict(
        "answer = ['one', 'three']", "Odd?", "Choices:\n- one\n- two\n- three", name="c"
    ),
    "parts": predict("answer = {'a': 1500, 'b': 'two'}", name="c"),
    "matrix": predict("answer = [[1, 2], [3, 4]]", name="c"),
    "formula": predict("answer = '2*x + 5'", attributes='formula="x"', name="c"),
}
# The kinds whose answer is a list, here with commas between, and how it is logged.
LISTS = {
    "order": "{}\n{}\n{}",
    "match": "a → {}\nb → {}\nc → {}",
    "several": "{}\n{}\n{}",
    "parts": "a: {}\nb: {}",
}
SEED = 1
# An answer of None leaves the input as it was shown.
ANSWERS = [
    ("text", "lima.", RIGHT),
    ("text", "Quito", WRONG),
    ("text", " ", AGAIN),
    ("number", "1.5e3", RIGHT),
    ("number", "1499", WRONG),
    ("number", "1,500", AGAIN),
    ("number", None, AGAIN),
    ("output", "1\n2", RIGHT),
    ("output", "1 2", WRONG),
    ("output", None, AGAIN),
    ("choice", "yes", RIGHT),
    ("choice", "no", WRONG),
    ("choice", None, AGAIN),
    ("code", "f = lambda x: x + x", RIGHT),
    ("code", "f = abs", WRONG),
    ("code", " ", AGAIN),
    ("code", "f = = abs", AGAIN),
    ("code", None, AGAIN),
    ("order", "one,two,three", RIGHT),
    ("order", "two,one,three", WRONG),
    ("order", None, AGAIN),
    ("match", "one,two,three", RIGHT),
    ("match", "two,one,three", WRONG),
    ("match", "one,one,one", WRONG),
    ("match", None, AGAIN),
    ("several", "one,three", RIGHT),
    ("several", "one", WRONG),
    ("several", "one,two,three", WRONG),
    ("parts", "1.5e3,Two", RIGHT),
    ("parts", "1500,three", WRONG),
    ("parts", None, AGAIN),
    ("matrix", "[[1, 2], [3, 4]]", RIGHT),
    ("matrix", "1 2; 3 5", WRONG),
    ("matrix", "1 2; 3", AGAIN),
    ("formula", "5 + 2x", RIGHT),
    ("formula", "2(x + 5)", WRONG),
    ("formula", "5 + 2y", AGAIN),
]
PARTIAL_CREDIT = {
    ("order", "two,one,three"): 1 / 3,
    ("match", "two,one,three"): 1 / 3,
    ("several", "one"): 0.5,
    ("parts", "1500,three"): 0.5,
    ("matrix", "1 2; 3 5"): 0.75,
}


class Answer(NamedTuple):
    kind: str
    text: str | None

    @property
    def entries(self):
        return self.text.split(",") if self.text and self.kind in LISTS else [self.text or ""]

    @property
    def keys(self):
        if self.kind == "parts":
            return "\n".join(self.entries) or "\n"
        if self.kind in LISTS and self.text:
            return "".join(str(self.shown.index(entry) + 1) for entry in self.entries)
        return {"no": "1", "yes": "2"}.get(self.text, self.text or "")

    @property
    def shown(self):
        if self.kind == "several":
            return ["one", "two", "three"]
        wanted = pose(only_card(CARDS[self.kind]), SEED, None).input
        return wanted.rights if self.kind == "match" else wanted.entries

    @property
    def plain_lines(self):
        if self.kind == "code" and self.text is None:
            return STARTER
        between = {"order": " ", "several": " ", "match": "\n"}.get(self.kind, "")
        return between.join(self.keys)

    @property
    def for_try(self):
        if self.kind == "match" and self.text:
            return [f"{left} :: {right}" for left, right in zip("abc", self.entries, strict=True)]
        return [STARTER] if self.kind == "code" and self.text is None else self.entries

    @property
    def logged(self):
        if self.kind not in LISTS:
            return self.text
        return LISTS[self.kind].format(*self.entries, "", "").strip()

    @property
    def has_lines(self):
        return self.kind in ("output", "code")

    async def enter(self, learner):
        if self.kind == "code" and self.text is not None:
            learner.app.focused.select_all()
        await learner.type(self.keys)


@pytest.fixture(autouse=True)
def one_seed(monkeypatch):
    """So that an entry has the same number in every front."""
    monkeypatch.setattr("random.SystemRandom.randint", lambda *_: SEED)


@pytest.fixture
def new_records(home):
    """Gives the answers that were logged since it was last called."""
    seen = []

    def read():
        query = "SELECT passed, trim(given, char(10)) FROM events WHERE passed IS NOT NULL"
        with closing(sqlite3.connect(home / "rung.db")) as database:
            rows = database.execute(f"{query} ORDER BY time_ms").fetchall()
        new = list(rows)
        for row in seen:
            new.remove(row)
        seen[:] = rows
        return new

    return read


async def verdict_on_screen(learner, answer):
    await learner.sees({"code": "Submit", "parts": "Next part"}.get(answer.kind, "Check"))
    view = learner.app.screen.query_one(CardView)
    await answer.enter(learner)
    await learner.press("ctrl+s" if answer.has_lines else "enter")
    await learner.until(lambda: view.answering.verdict or view.answering.complaint)
    verdict = view.answering.verdict
    await learner.sees(verdict.summary if verdict else view.answering.complaint)
    if not verdict or verdict.ask_again:
        return AGAIN
    return RIGHT if verdict.correct else WRONG


@pytest.mark.parametrize(("kind", "text", "expected"), ANSWERS)
async def test_every_front_agrees(
    kind, text, expected, study, collection, loader, rung, new_records, tmp_path
):
    answer, card = Answer(kind, text), CARDS[kind]
    records = [] if expected == AGAIN else [(expected == RIGHT, answer.logged)]
    share = pytest.approx(PARTIAL_CREDIT.get((kind, text), expected == RIGHT) * 1.0)
    # A course for each front, so that none meets another's draft or schedule.
    root = study(card, "screen")
    study(card, "plain")
    study(lesson("## One", card), "lesson")

    starts = {
        "review": lambda app: app.review("course:screen"),
        "lesson": lambda app: app.learn(find_lesson(collection, "one")),
        "preview": lambda app: Previewer(app, Preview(str(root))).start(),
    }
    for front, start in starts.items():
        async with running(collection, loader, start, size=(80, 50)) as learner:
            if front == "lesson":
                await learner.press("1")
                await learner.sees("Enter Answer")
                await learner.press("enter")
            assert await verdict_on_screen(learner, answer) == expected, front
        assert new_records() == ([] if front == "preview" else records), front

    lines = answer.plain_lines
    typed = f"{lines}\n:submit\n" if answer.has_lines else f"{lines}\n"
    printed = rung("review", "--plain", "course:plain", input=typed).out
    assert ("\nRight" in printed, new_records()) == (expected == RIGHT, records)

    # Nobody can be asked again by `try` or in an exam. There, no attempt earns nothing.
    tried = rung("try", root, "c", "--json", *(f"--answer={each}" for each in answer.for_try))
    unreadable = expected == AGAIN and kind != "code"
    assert tried.status == (2 if unreadable else int(expected != RIGHT))
    assert unreadable or tried.json["score"] == share

    exam = write_files(tmp_path / "exam", {"e.md": f"---\nexam: e\n---\n{card}", "r.csv": "id\n1"})
    out, handed_in = tmp_path / "out", tmp_path / "1.answers.json"
    rung("exam", "build", exam, "e", "--roster", exam / "r.csv", "--out", out)
    paper = load(out / "papers/1.paper.json", Paper)
    sitting = ExamSitting(paper, handed_in, str(exam), loader.runner_maker(str(exam)))
    async with running(
        collection, loader, lambda app: app.push_screen(ExamScreen(sitting, app.exit))
    ) as learner:
        await learner.press("enter")
        await learner.sees("Question 1")
        await answer.enter(learner)
    rung("exam", "mark", out, handed_in)
    [(_, [score])] = Markbook(out).everyone()
    assert (score.share, new_records()) == (share, [])
    assert expected == AGAIN or score.given == answer.logged
