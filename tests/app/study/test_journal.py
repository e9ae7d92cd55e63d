import pytest

from rung.app.study.journal import Journal
from rung.scheduler.events import EventKind
from tests.support import (
    answer,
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
