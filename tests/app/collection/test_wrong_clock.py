"""A clock that is wrong for a while, in either direction."""

import random
import shutil
from contextlib import ExitStack, contextmanager

import pytest

from rung.app.collection.choices import pause_until, switch_scheduler
from rung.app.collection.collection import Collection
from rung.app.collection.courses import add_course
from rung.app.collection.statistics import gather
from rung.app.study.journal import Journal
from rung.app.study.overview import coming_up
from rung.app.study.sitting import Sitting
from rung.app.transfer.sync import sync
from rung.scheduler.events import EventKind
from tests.support import (
    FakeClock,
    caches,
    caches_equal_a_replay,
    lesson,
    recall,
    sqlite_of,
    write_files,
)

YEARS = 2000


@contextmanager
def wrong_by(clock, days):
    clock.advance(days=days)
    yield
    clock.advance(days=-days)


def answer(collection, passed=True, name="a"):
    return Journal(collection).answer(collection.card_named(f"course/{name}").number, passed)


def standing(collection, name="a"):
    """The card's gap, and the days until it is due."""
    schedule = collection.card_named(f"course/{name}").schedule
    return schedule.interval_days, schedule.due_day - collection.today


def climb(collection, times):
    """Pass the card whenever it is due, and stay on the day of the last pass."""
    for done in range(times):
        if done:
            collection.clock.advance(days=standing(collection)[1])
        answer(collection)


@pytest.mark.parametrize(("passed", "gap"), [(True, 7), (False, 1)])
def test_a_card_answered_in_the_future_is_due_now_and_todays_answer_prevails(
    collection, study, clock, loader, passed, gap
):
    study(recall("a"))
    climb(collection, 2)
    with wrong_by(clock, YEARS):
        answer(collection)
    assert standing(collection) == (7, 0)
    assert len(collection.cards("is:due")) == gather(collection).load[0] == 1
    assert coming_up(collection) == "Next: 1 review tomorrow."
    assert "are due now" in collection.notices()[0]
    turn = Sitting(collection, loader).advance()
    assert turn.gap(passed) == f"{gap}d"
    turn.answer(passed)
    assert standing(collection) == (gap, gap)
    assert not collection.plan().cards and not collection.notices()
    clock.advance(days=YEARS)
    assert standing(collection) == (gap, gap - YEARS) and len(collection.plan().due) == 1
    assert caches_equal_a_replay(collection)


@pytest.mark.parametrize("error", [YEARS, -YEARS])
def test_fsrs_gives_no_credit_for_years_that_never_passed(collection, study, clock, loader, error):
    study(recall("a") + recall("control"))
    switch_scheduler(collection, "course", "fsrs")
    for days in (0, 2, 11):
        clock.advance(days=days)
        answer(collection), answer(collection, name="control")
    with wrong_by(clock, error):
        answer(collection)
    answer(collection, name="control")
    turn = Sitting(collection, loader, '"front of a"', ahead=True).advance()
    preview = turn.gap(True)
    turn.answer(True), answer(collection, name="control")
    assert standing(collection) == standing(collection, "control")
    assert preview == f"{standing(collection)[0]}d"


def test_skipping_a_card_from_the_future_does_not_hide_it_again(collection, study, clock):
    study(recall("a"))
    with wrong_by(clock, YEARS):
        card = answer(collection).event.card
    Journal(collection).manage(card, EventKind.SKIP)
    assert not collection.plan().cards
    clock.advance(days=1)
    assert len(collection.plan().due) == 1


def test_the_cards_of_a_lesson_completed_in_the_future_are_due_now(collection, study, clock):
    study({"l.md": lesson(recall("a"))})
    [(number,)] = sqlite_of(collection).execute("SELECT lesson FROM files WHERE path = 'l.md'")
    with wrong_by(clock, YEARS):
        Journal(collection).complete(number, [collection.cards()[0].number])
    assert len(collection.plan().due) == 1
    answer(collection)
    assert standing(collection) == (1, 1)


def test_a_sitting_in_the_future_uses_up_none_of_that_days_limits(study, collection, home, clock):
    study(recall("a") + recall("b") + recall("new"))
    write_files(home, {"settings.toml": "new_per_day = 1\nreviews_per_day = 2"})
    answer(collection)
    with wrong_by(clock, YEARS):
        answer(collection), answer(collection, name="b")
    answer(collection), answer(collection, name="b")
    clock.advance(days=YEARS)
    with Collection(home, clock) as limited:
        assert list(map(len, limited.plan())) == [2, 1]


def test_undo_reaches_only_the_past_day_whatever_the_clock_did(collection, study, clock):
    study(recall("a"))
    climb(collection, 3)
    with wrong_by(clock, -YEARS):
        assert Journal(collection).undo() is None
    with wrong_by(clock, YEARS):
        answer(collection)
    answer(collection)
    clock.advance(days=3)
    miss = answer(collection, False).event
    assert [Journal(collection).undo() for _ in range(2)] == [miss, None]


def test_a_holiday_begun_in_the_future_neither_stretches_nor_comes_back(collection, study, clock):
    study(recall("a"))
    pause_until(collection, back := collection.today + 5)
    with wrong_by(clock, YEARS):
        pause_until(collection, collection.today + 14)
    assert collection.paused_until == back
    answer(collection)
    assert collection.paused_until == back
    clock.advance(days=YEARS + 1)
    assert collection.paused_until is None


def test_a_clock_set_back_costs_no_rung_holiday_or_streak(collection, study, clock):
    study(recall("a"))
    climb(collection, 2)
    pause_until(collection, collection.today + 3)
    clock.advance(days=3)
    answer(collection)
    with wrong_by(clock, -YEARS):
        answer(collection)
        pause_until(collection, collection.today)
    assert (standing(collection)[0], gather(collection).streak) == (7, 3)


def test_schedules_that_an_earlier_version_hid_are_mended(collection, study, home, clock):
    study(recall("a"))
    with wrong_by(clock, YEARS):
        hidden_until = answer(collection).schedule.due_day
    answer(collection)
    sqlite_of(collection).execute("UPDATE schedules SET due_day = ?", [hidden_until])
    sqlite_of(collection).execute("DELETE FROM state WHERE key = 'replay version'")
    with Collection(home, clock) as upgraded:
        assert standing(upgraded) == (1, 1)


@pytest.fixture
def devices(tmp_path):
    """Two with one clock, one answer in common, and a function that syncs them."""
    clock = FakeClock()
    with Collection(tmp_path / "one", clock, bundled=False) as first:
        add_course(first, write_files(tmp_path / "course", recall("a")))
        answer(first)
    shutil.copytree(tmp_path / "one", tmp_path / "two")
    (tmp_path / "shared").mkdir()
    with ExitStack() as stack:
        both = [stack.enter_context(Collection(tmp_path / n, clock)) for n in ("one", "two")]
        yield *both, lambda: [sync(device, tmp_path / "shared") for device in both * 2]


def test_the_later_of_two_devices_prevails_after_a_sitting_in_the_future(devices):
    one, two, sync_both = devices
    with wrong_by(one.clock, YEARS):
        Journal(one).manage(answer(one).event.card, EventKind.SUSPEND)
        switch_scheduler(one, "course", "ladder 50")
    sync_both()
    for _ in range(3):
        one.clock.advance(days=1)
        answer(one)
        switch_scheduler(one, "course", "ladder 9")
    one.clock.advance(days=1)
    Journal(two).manage(answer(two, False).event.card, EventKind.RESUME)
    switch_scheduler(two, "course", "ladder 2 4")
    sync_both()
    assert standing(one) == standing(two) == (2, 2)
    assert not one.cards("is:suspended")


@pytest.mark.parametrize("seed", range(12))
def test_whatever_the_clock_does_the_last_answer_prevails_on_every_device(devices, seed):
    *both, sync_both = devices
    rng, clock = random.Random(seed), both[0].clock
    last_day = both[0].today
    for _ in range(15):
        clock.advance(days=rng.choice([0, 1, 3, 9, 40, YEARS]))
        with wrong_by(clock, rng.choice([0, 0, 0, 5, -5, 400, -400, YEARS, -YEARS])):
            device, passed = rng.choice(both), rng.random() < 0.8
            if last_day > device.today + 2:
                assert len(device.plan().due) == 1
            rung_before, last_day = standing(device)[0], device.today
            answer(device, passed)
            sync_both()
            gap, days_left = standing(device)
            assert gap >= rung_before if passed else gap == 1
            # Two days' grace is for travellers.
            assert 0 < days_left <= gap + 2 and not device.plan().due
            assert caches(both[0]) == caches(both[1])
    assert caches_equal_a_replay(both[0])
