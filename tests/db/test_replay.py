from hypothesis import given
from hypothesis import strategies as st

from rung.app.collection.choices import switch_scheduler
from rung.app.study.journal import Journal
from rung.scheduler.events import EventKind
from tests.support import caches_equal_a_replay, recall

ACTIONS = st.sampled_from(
    [True, False, "undo", EventKind.SKIP, EventKind.SUSPEND, EventKind.RESUME, EventKind.RESET]
)


def test_the_caches_always_equal_a_replay(collection, study, clock):
    study(recall("a") + recall("b"))
    switch_scheduler(collection, "course", "fsrs")

    @given(st.sampled_from("ab"), ACTIONS, st.integers(-30, 200))
    def act(name, action, hours):
        clock.advance(hours=hours)
        journal, number = Journal(collection), collection.card_named(f"course/{name}").number
        if action == "undo":
            journal.undo()
        elif isinstance(action, bool):
            journal.answer(number, action, taken_ms=9)
        else:
            journal.manage(number, action)
        assert caches_equal_a_replay(collection)

    act()
