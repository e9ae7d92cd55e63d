"""What importing a package again does to cards that have since been studied in Rung."""

from datetime import date

import pytest

from rung.app.collection.collection import Collection
from rung.app.study.journal import Journal
from rung.app.transfer.importing import import_deck
from rung.app.transfer.sync import sync
from rung.content.formats.opening import open_deck
from rung.content.formats.tables import TableOptions
from rung.scheduler.events import EventKind
from tests.anki_fixture import write_package
from tests.support import caches_equal_a_replay

# Days count from 1 January. The clock starts on day 60.
REVIEWED = {"due": 60, "interval": 1, "reviews": [(59, 3)]}


@pytest.fixture
def load(collection, tmp_path):
    """Import a package of one card, and give its schedule."""

    def run(card, into=collection):
        path = write_package(tmp_path / "d.apkg", [(1, ["q", "a"], [card])])
        with open_deck(path, TableOptions()) as deck:
            import_deck(into, deck, path, None, lambda done, total: None)
        assert caches_equal_a_replay(into)
        return into.cards()[0].schedule

    return run


def climb(collection, clock):
    """Pass the card on days 60, 63 and 70, and stop on day 80."""
    for days in (3, 7, 10):
        Journal(collection).answer(collection.cards()[0].number, True)
        clock.advance(days=days)
    return collection.cards()[0].schedule


@pytest.mark.parametrize(
    ("card", "change"),
    [
        (REVIEWED, {}),
        (REVIEWED, {"due": 200}),
        ({"due": 60, "interval": 1}, {}),
        ({"reviews": [(59, 3)]}, {}),
    ],
    ids=["touched", "rescheduled", "never reviewed", "forgotten"],
)
def test_a_card_not_reviewed_in_anki_keeps_its_place(load, collection, clock, card, change):
    load(card)
    climbed = climb(collection, clock)
    assert climbed.interval_days >= 7
    assert load(card | change | {"touched": 75}) == climbed


def test_a_later_review_in_anki_prevails_and_an_older_package_does_not(load, collection, clock):
    load(REVIEWED)
    climb(collection, clock)
    later = load({"due": 78, "interval": 3, "reviews": [(59, 3), (75, 3)]})
    assert (later.interval_days, date.fromordinal(later.due_day)) == (3, date(2026, 3, 20))
    assert load(REVIEWED | {"touched": 77}) == later


def test_a_new_due_date_arrives_for_a_card_not_studied_here(load):
    first = load(REVIEWED)
    for days in (9, 5, 9, 0):
        assert load(REVIEWED | {"due": 60 + days, "touched": 60}).due_day == first.due_day + days


def test_a_suspension_counts_once_and_ends_when_it_does_in_anki(load, collection, clock):
    assert load(REVIEWED | {"suspended": True}).suspended
    assert not load(REVIEWED | {"touched": 60}).suspended
    clock.advance(days=2)
    assert load(REVIEWED | {"suspended": True, "touched": 61}).suspended
    Journal(collection).manage(collection.cards()[0].number, EventKind.RESUME)
    clock.advance(days=10)
    assert not load(REVIEWED | {"suspended": True, "touched": 70}).suspended


def test_a_touched_card_imported_on_another_device_keeps_its_place(
    load, collection, clock, tmp_path
):
    load(REVIEWED)
    climbed = climb(collection, clock)
    (tmp_path / "shared").mkdir()
    with Collection(tmp_path / "other", clock, bundled=False) as other:
        load(REVIEWED | {"touched": 75}, other)
        sync(other, tmp_path / "shared")
    sync(collection, tmp_path / "shared")
    assert collection.cards()[0].schedule == climbed
