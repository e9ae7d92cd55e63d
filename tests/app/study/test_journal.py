import pytest
from msgspec.structs import replace

from rung.app.collection.choices import switch_scheduler
from rung.app.collection.collection import Collection
from rung.app.collection.courses import add_course
from rung.app.common.errors import RungError
from rung.app.study.journal import Journal, describe_undo
from rung.app.transfer.sync import sync
from rung.scheduler.events import EventKind
from tests.support import (
    answer,
    caches_equal_a_replay,
    recall,
)


@pytest.mark.parametrize(
    ("kind", "plan"),
    [(EventKind.SUSPEND, [0, 0]), (EventKind.SKIP, [0, 0]), (EventKind.RESET, [0, 1])],
)
def test_suspend_bury_and_reset_can_be_undone(collection, study, clock, kind, plan):
    study(recall("a"))
    before = answer(collection, "a")
    clock.advance(days=1)
    Journal(collection).manage(before.event.card, kind)
    assert list(map(len, collection.plan())) == plan
    assert Journal(collection).undo().kind == kind
    assert collection.card_named("course/a").schedule == before.schedule


@pytest.mark.parametrize("rule", ["ladder", "fsrs"])
def test_due_days_are_set_and_undone_together(collection, study, clock, rule):
    study(recall("a") + recall("b") + recall("c"))
    switch_scheduler(collection, "course", rule)
    answer(collection, "a")
    answer(collection, "b")
    before, journal, today = collection.cards(), Journal(collection), collection.today
    days = [today, today + 9, today + 5]
    journal.set_due({card.number: day for card, day in zip(before, days, strict=True)})
    a, b, c = (card.schedule for card in collection.cards())
    assert [a.due_day, b.due_day, c.due_day] == days and c.interval_days == 1
    assert b == replace(before[1].schedule, due_day=today + 9)
    assert [card.card for card in collection.plan().cards] == [before[0].number]
    assert caches_equal_a_replay(collection)
    assert describe_undo(collection, journal.undo()) == "Undid the due date on 3 cards."
    assert collection.cards() == before and caches_equal_a_replay(collection)
    assert journal.undo().kind == EventKind.ANSWER
    with pytest.raises(RungError, match="from today"):
        journal.set_due({before[0].number: today - 1})


def test_a_due_day_reaches_another_device(collection, study, clock, tmp_path):
    root = study(recall("a"))
    Journal(collection).set_due({collection.cards()[0].number: collection.today + 4})
    sync(collection, tmp_path)
    with Collection(tmp_path / "other", clock, bundled=False) as other:
        add_course(other, root)
        sync(other, tmp_path)
        assert other.cards()[0].schedule.due_day == collection.today + 4
