"""The homework that a learner is told is done is the homework that earns their grade."""

import random
from contextlib import closing

import pytest

from rung.app.authoring.course_runner import CourseRunner
from rung.app.collection.collection import decode_card
from rung.app.collection.homework import unfinished_homework
from rung.app.exams.hand_ins import HandIn
from rung.app.homework.deadlines import deadlines_of
from rung.app.homework.regrading import Regrader
from rung.app.homework.report import Report, read_report
from rung.app.homework.rulings import Decisions
from rung.app.questions.kinds import pose
from rung.app.study.journal import Journal
from rung.app.study.moving import move_cards
from rung.content.parsing.course import read_course
from rung.db.event_merge import EventMerge, IncomingEvents
from rung.db.names import name_of
from rung.db.notes import DeckFile
from rung.scheduler.events import Context, Event, EventKind
from tests.support import deck, div, edit_text, lesson, recall, write_files

HOMEWORK = DeckFile("stats", "One", "one.md")
ELSEWHERE = DeckFile("my-cards", "cards", "cards.md")
CARDS = (
    div(".cloze #z", "{{c1::a}} {{c2::b}}")
    + div(".type #t1", "Capital of Peru?", "Answer: Lima")
    + div(".type #t2", "Largest city of Peru?", "Answer: Lima")
    + div(".choice #x", "Which?", "Choices:\n- [x] Lima\n- [ ] Quito")
)


def left_at_home(learner):
    collection = learner.collection
    collection.refresh()
    left = (card for each in unfinished_homework(collection) for card in each.left)
    return sorted(name_of(collection.database, each.card).partition("/")[2] for each in left)


def left_in_class(learner, root=None):
    root = root or learner.course
    course = read_course(root)
    report = read_report(HandIn(learner.hand_in()), Report)
    course_runner = CourseRunner(root, learner.term.folder / "home", trust=True)
    with closing(course_runner.workers):
        regrader = Regrader(course, course_runner, Decisions())
        regraded, _ = regrader.regrade(learner.name, report, course_runner.runner())
    done = {each.answer.card for each in regraded if each.is_done}
    return sorted(id for each in deadlines_of(course) for id in each.cards if id not in done)


def test_rating_does_only_the_homework_that_the_learner_would_grade(term):
    ada = term.learner("ada")
    for card in ("r", "t", "p", "c"):
        ada.rate(card)
    assert left_at_home(ada) == left_in_class(ada) == ["c", "later", "p", "t"]
    ada.answer("t", "Lima")
    assert left_at_home(ada) == left_in_class(ada) == ["c", "later", "p"]


RECALLED, TYPED = (div(f".{kind} #k", "Peru?", "Answer: Lima") for kind in ("recall", "type"))


@pytest.mark.parametrize("is_from_before_versions", [False, True])
@pytest.mark.parametrize(("old", "new"), [(RECALLED, TYPED), (TYPED, RECALLED)], ids=["to", "from"])
def test_a_rating_outlasts_a_change_of_kind(
    term, rung, monkeypatch, old, new, is_from_before_versions
):
    write_files(term.course, {"k.md": f"---\ndue: 2026-03-03\n---\n{old}"})
    ada = term.learner("ada")
    if is_from_before_versions:
        Journal(ada.collection).answer(ada.collection.card_named("stats/k").number, True)
    else:
        with monkeypatch.context() as patch:
            patch.setenv("RUNG_HOME", str(ada.collection.home))
            assert rung("rate", "stats/k", "pass").status == 0
    edit_text(term.course / "k.md", old, new)
    assert left_at_home(ada) == left_in_class(ada, term.course)
    assert ("k" in left_at_home(ada)) == (old == TYPED)
    edit_text(ada.course / "k.md", old, new)
    assert left_at_home(ada) == left_in_class(ada, term.course)
    assert ("k" in left_at_home(ada)) == ((new if is_from_before_versions else old) == TYPED)


def test_a_card_that_is_never_scheduled_is_nobodys_homework(term):
    repeats_an_id = lesson("## A", recall("later"), more="due: 2026-03-20")
    never_asked = deck("k", due="2026-03-20") + recall("never", "review=false")
    write_files(term.course, {"x.md": repeats_an_id, "y.md": never_asked})
    ada = term.learner("ada")
    assert left_at_home(ada) == left_in_class(ada) == ["c", "k", "later", "p", "r", "t"]


def take_a_step(learner, rng):
    collection, journal = learner.collection, Journal(learner.collection)
    stored, passed = rng.choice(list(collection.cards())), rng.random() < 0.5
    match rng.choice(["answer", "override", "rate", "rate", "import", "undo", "move", "manage"]):
        case "answer" | "override" as step:
            card, seed, given = decode_card(stored.body), rng.randrange(3), None
            if card.kind in ("type", "choice"):
                question = pose(card, seed, None)
                given = question.as_given(question.response_from(["Lima" if passed else "Quito"]))
            context = rng.choice([Context.REVIEW, Context.RETRY, Context.LESSON, Context.EXAM])
            entry = journal.answer(stored.number, passed, context, seed=seed, given=given)
            if step == "override" and not passed:
                journal.override(entry.event)
        case "rate":
            journal.answer(stored.number, passed)
        case "import":
            now_ms, today = collection.moment
            event = Event(0, now_ms, 0, 0, EventKind.ANSWER, today, Context.REVIEW, passed)
            with collection.database.writing():
                merge = EventMerge(collection.database)
                merge.add(IncomingEvents.of_named([(stored.name, event)]))
                merge.finish()
        case "undo":
            journal.undo()
        case "move":
            move_cards(collection, [stored.number], rng.choice([HOMEWORK, ELSEWHERE]))
        case "manage":
            kinds = [EventKind.SKIP, EventKind.SUSPEND, EventKind.RESET]
            journal.manage(stored.number, rng.choice(kinds))
    learner.clock.advance(minutes=rng.choice([1, 1, 600]))


@pytest.mark.parametrize("seed", range(5))
def test_home_and_the_class_agree_after_any_history(term, seed):
    write_files(term.course, {"one.md": deck("r", title="One", due="2026-03-03") + CARDS})
    ada, rng = term.learner("ada"), random.Random(seed)
    for _ in range(40):
        take_a_step(ada, rng)
        assert left_at_home(ada) == left_in_class(ada)
