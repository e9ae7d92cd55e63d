import pytest

from rung.app.collection.collection import Collection
from rung.app.render.palette import PLAIN
from rung.app.sandbox.errors import CannotGrade
from rung.app.study.journal import Journal
from rung.app.study.question_loader import QuestionLoader
from rung.app.study.sitting import Sitting
from rung.app.views.sitting_text import summary_lines
from rung.db.events import history_of
from rung.scheduler.events import Context, EventKind
from tests.support import (
    DOUBLE,
    answer,
    code,
    predict,
    recall,
)


@pytest.fixture
def sit(collection, loader):
    return lambda query="": Sitting(collection, loader, query)


def play(sitting, *passes):
    asked = []
    for passed in passes:
        asked.append(sitting.advance().card.id)
        sitting.turn.answer(passed)
    return asked


def test_a_miss_comes_back_until_passed_and_retries_move_nothing(collection, study, sit, clock):
    study(recall("a") + recall("b"))
    play(sit(), True, True)
    clock.advance(days=1)
    sitting = sit()
    assert play(sitting, False, True, False, True) == ["a", "b", "a", "a"]
    assert sitting.advance() is None and sitting.progress == (2, 2)
    schedules = [card.schedule for card in collection.cards()]
    assert [(s.interval_days, s.misses) for s in schedules] == [(1, 1), (3, 0)]


def test_the_gap_on_a_key_is_the_one_that_gets_saved(study, sit, clock):
    study(recall("a"))
    for gap in (1, 3, 7, 14, 30, 30):
        turn = sit().advance()
        assert (turn.gap(True), turn.gap(False)) == (f"{gap}d", "1d")
        turn.answer(True)
        assert turn.last.schedule.interval_days == gap
        clock.advance(days=gap)


def test_undo_walks_back_and_asks_again(collection, study, sit):
    study(recall("a") + recall("b") + recall("c"))
    sitting = sit()
    play(sitting, True, False)
    sitting.advance()
    assert [sitting.undo(), sitting.undo(), sitting.undo()] == [
        "Undid the miss on course/b.",
        "Undid the pass on course/a.",
        None,
    ]
    assert len(collection.plan().new) == 3
    assert play(sitting, True, True, True) == ["a", "b", "c"] and sitting.advance() is None


def test_undo_works_after_a_restart_but_not_on_older_work(collection, study, sit, home, clock):
    study(recall("a") + recall("b"))
    play(sit(), True)
    clock.advance(hours=30)
    play(sit("is:new"), True)
    with Collection(home, clock) as reopened, QuestionLoader(reopened) as loader:
        sitting = Sitting(reopened, loader)
        assert sitting.undo() == "Undid the pass on course/b."
        assert sitting.advance().card.id == "b"
        assert sitting.undo() is None


def test_a_skip_lasts_for_the_day_and_is_no_miss(collection, study, sit, clock):
    study(recall("a"))
    sitting = sit()
    sitting.advance()
    sitting.skip()
    assert sitting.advance() is None and sit().advance() is None
    clock.advance(days=1)
    assert sit().advance().status == "new"


def test_an_override_replaces_the_miss_and_the_log_keeps_both(collection, study, sit, clock):
    study(recall("a"))
    play(sit(), True)
    clock.advance(days=1)
    sitting = sit()
    turn = sitting.advance()
    turn.answer(False, "teh answer")
    turn.override()
    assert sitting.advance() is None
    assert turn.last.schedule.interval_days == 3 and turn.last.schedule.misses == 0
    _, miss, undo, override = history_of(collection.database, turn.stored.number)
    assert (miss.passed, undo.kind) == (False, EventKind.UNDO)
    assert (override.override, override.given, override.seed) == (True, "teh answer", turn.seed)
    assert override.context == Context.REVIEW


def test_a_failing_script_is_skipped_with_a_message_for_its_author(collection, study, sit):
    root = study(predict("x = 1\nanswer = 1 / 0"))
    sitting = sit()
    with pytest.raises(CannotGrade) as failure:
        sitting.advance().question.result()
    assert f"{root / 'deck.md'}:5: the reference script failed: Zero" in sitting.cannot_ask(
        failure.value
    )
    assert collection.cards()[0].schedule.due_day is None


def test_workers_start_only_for_scripted_cards_and_work_ahead(study, sit, loader):
    study(recall("a") + code(DOUBLE))
    plain = sit("kind:recall")
    plain.advance()
    plain.prepare_ahead()
    assert loader._workers is None
    mixed = sit()
    mixed.advance()
    mixed.prepare_ahead()
    prepared = next(iter(mixed._queue)).turn.question.result()
    assert mixed.advance().question.result() is prepared


def test_a_card_deleted_mid_sitting_is_passed_over(collection, study, sit):
    root = study({"a.md": recall("a"), "b.md": recall("b")})
    sitting = sit()
    (root / "a.md").unlink()
    collection.refresh()
    assert sitting.advance().card.id == "b"


def test_eight_misses_flag_a_card_and_do_not_hide_it(collection, study, clock, loader):
    study(recall("a"))
    for _ in range(9):
        assert collection.cards("is:flagged") == []
        answer(collection, "a", False)
        clock.advance(days=1)
    assert len(collection.cards("is:flagged")) == 1
    assert "flagged" in Sitting(collection, loader).advance().status


def test_practising_ahead_moves_a_card_only_on_a_miss(collection, study, clock, loader):
    study(recall("a") + recall("b") + recall("other"))
    for _ in range(2):
        answer(collection, "a"), answer(collection, "b")
        clock.advance(days=1)
    sitting = Sitting(collection, loader, "is:due", ahead=True)
    assert sitting.advance() is None
    sitting = Sitting(collection, loader, "front", ahead=True)
    for passed in (True, False):
        sitting.advance().answer(passed)
    assert [card.schedule.interval_days for card in collection.cards()] == [3, 1, None]


@pytest.mark.parametrize(
    ("buried", "asked"),
    [("due", ["due", "new"]), ("done", ["due", "new"]), ("new", ["new", "due"])],
)
def test_undoing_a_burial_asks_the_card_only_if_today_would(
    collection, study, sit, clock, buried, asked
):
    study(recall("due") + recall("done") + recall("new"))
    answer(collection, "due")
    clock.advance(days=1)
    answer(collection, "done")
    Journal(collection).manage(collection.card_named(f"course/{buried}").number, EventKind.SKIP)
    sitting = sit()
    assert sitting.undo() == f"Undid the skip on course/{buried}."
    assert play(sitting, True, True) == asked and not sitting.advance()


def test_a_summary_does_not_put_off_the_reviews_that_today_still_has(collection, study, sit, clock):
    def summary(sitting):
        return [line.plain for line in summary_lines(sitting, 80, PLAIN)]

    study({"a.md": recall("a"), "b.md": recall("b")})
    play(sit(), True, True)
    clock.advance(days=1)
    play(first := sit("deck:a"), True)
    assert summary(first)[-1] == "Still due today: 1 review."
    play(second := sit("deck:b"), True)
    assert summary(second)[-1] == "Next: 2 reviews in 3 days."
