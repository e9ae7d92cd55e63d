"""A deck arrives with the schedules that it had in Anki, and they travel between devices."""

import gzip
import json

import pytest
from sqlalchemy import func, select

from rung.app.collection.choices import switch_scheduler
from rung.app.collection.collection import Collection
from rung.app.study.journal import Journal
from rung.app.transfer.importing import import_deck
from rung.app.transfer.sync import sync
from rung.content.formats.opening import open_deck
from rung.content.formats.tables import TableOptions
from rung.db.choices import chosen_scheduler
from rung.db.events import history_of
from rung.db.tables import schedules
from rung.scheduler.events import Context, EventKind, Rating
from tests.anki_fixture import EARLY, PREVIEW, RESCHEDULED, RESET, write_package
from tests.support import caches_equal_a_replay, recall

# Days count from 1 January. The clock starts on day 60.
LOG = [(-540, 3), (-490, 2), (-340, 4)]
MATURE = {"due": 60, "interval": 400, "reviews": LOG, "data": '{"s":465.9657,"d":2.091}'}


@pytest.fixture
def load(collection, tmp_path):
    def run(card, into=collection):
        path = write_package(tmp_path / "d.apkg", [(1, ["q", "a"], [card])])
        with open_deck(path, TableOptions()) as deck:
            imported = import_deck(into, deck, path, None, lambda done, total: None)
        assert caches_equal_a_replay(into)
        return " ".join(imported.remarks)

    return run


@pytest.fixture
def shared(tmp_path):
    (tmp_path / "shared").mkdir()
    return tmp_path / "shared"


def gap_after(collection, rating=Rating.GOOD):
    number = collection.cards()[0].number
    entry = Journal(collection).answer(number, rating.passed, rating=rating.logged)
    return entry.schedule.interval_days


def events(collection):
    return history_of(collection.database, collection.cards()[0].number)


def test_long_gaps_arrive_on_fsrs_with_their_memory_and_ratings(load, collection):
    assert "uses FSRS" in load(MATURE) and collection.settings.schedulers == {"d": "fsrs"}
    logged = events(collection)
    assert [event.rating for event in logged if event.passed] == [None, 2, 4]
    assert "FSRS" not in load(MATURE) and events(collection) == logged
    assert 1100 < gap_after(collection) < 1300


def test_the_first_schedulers_learning_steps_had_no_hard(load, collection):
    learning = 0, 0
    load(MATURE | {"reviews": [(1, 2, *learning), (2, 3, *learning), (9, 2)]})
    assert [event.rating for event in events(collection) if event.passed] == [None, 4, 2]


def test_short_gaps_stay_on_the_ladder(load, collection):
    assert not load({"due": 60, "interval": 40})
    assert chosen_scheduler(collection.database, "d") is None


@pytest.mark.parametrize("ease", [1.7, 2.5])
def test_without_a_memory_a_pass_multiplies_the_gap_as_it_would_have(load, collection, ease):
    load({"due": 60, "interval": 100, "ease": ease * 1000, "reviews": [(-40, 3)], "data": "x"})
    assert gap_after(collection) == 100 * ease


def test_previews_and_reschedules_leave_the_memory_alone(load, collection):
    others = [(50, 1, *PREVIEW), (51, 1, *PREVIEW), (55, 0, *RESCHEDULED)]
    load(MATURE | {"reviews": [(-600, 3, *EARLY), *LOG, *others]})
    contexts = [event.context for event in events(collection) if event.kind == EventKind.ANSWER]
    assert contexts == [Context.REVIEW] * 4 + [Context.PREVIEW] * 2
    assert collection.cards()[0].schedule.misses == 0 and 1100 < gap_after(collection) < 1300


def test_a_reset_starts_the_card_again(load, collection):
    log = [*LOG, (58, 3), (58.1, 0, *RESET), (58.2, 3)]
    load({"due": 60, "interval": 2, "reviews": log, "data": '{"s":2.3065,"d":2.111}'})
    switch_scheduler(collection, "d", "fsrs")
    assert events(collection)[-2].context == Context.REVIEW
    assert collection.cards()[0].schedule.passes == 0 and 10 < gap_after(collection) < 15


def test_a_preview_in_anki_does_not_undo_a_review_here(load, collection, clock):
    load(MATURE)
    gap = gap_after(collection)
    clock.advance(days=9)
    load(MATURE | {"reviews": [*LOG, (65, 1, *PREVIEW)]})
    assert collection.cards()[0].schedule.interval_days == gap


def test_the_learners_choice_prevails_even_from_another_device(load, collection, clock, shared):
    switch_scheduler(collection, "d", "ladder")
    assert "rung scheduler d fsrs" in load(MATURE)
    clock.advance(days=1)
    with Collection(shared.parent / "other", clock, bundled=False) as other:
        assert "uses FSRS" in load(MATURE, other)
        for device in (other, collection, other):
            sync(device, shared, lambda histories: True)
        assert gap_after(other) == gap_after(collection) == 30


def test_ratings_and_retention_sync_in_batches_that_an_older_rung_refuses(
    collection, study, clock, shared
):
    def sent():
        before = set(shared.iterdir())
        sync(collection, shared)
        [path] = set(shared.iterdir()) - before
        batch = json.loads(gzip.decompress(path.read_bytes()))
        return batch["format"], len(batch["events"][0])

    study(recall("a"))
    switch_scheduler(collection, "course", "fsrs")
    gap_after(collection)
    assert sent() == (1, 16)
    clock.advance(days=5)
    usual = gap_after(collection, Rating.EASY)
    assert sent() == (2, 17)
    switch_scheduler(collection, "course", "fsrs 80%")
    assert sent() == (2, 17)
    [card] = collection.cards()
    assert card.schedule.interval_days > 2 * usual
    with Collection(shared.parent / "other", clock, bundled=False) as other:
        sync(other, shared)
        assert other.settings.schedulers == {"course": "fsrs 80%"}
        assert other.database.scalar(select(func.max(schedules.c.due_day))) == card.schedule.due_day
