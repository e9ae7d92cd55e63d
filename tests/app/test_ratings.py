"""Again, Hard, Good and Easy in each front, and the desired retention."""

import json

import pytest

from rung.app.collection.choices import switch_scheduler
from rung.db.events import newest_first
from rung.scheduler.events import EventKind, Rating
from tests.support import caches_equal_a_replay, div, recall, write_files


@pytest.fixture
def ratings(collection):
    def logged():
        answers = [e for e in newest_first(collection.database) if e.kind == EventKind.ANSWER]
        return [Rating.of(answer.passed, answer.rating) for answer in answers[::-1]]

    return logged


async def test_fsrs_offers_four_ratings_with_the_gaps_that_they_give(
    collection, study, review, ratings
):
    study("".join(map(recall, "abcdef")))
    switch_scheduler(collection, "course", "fsrs")
    async with review() as learner:
        await learner.press("4", "space")
        await learner.sees("1 Again · 1d 2 Hard · 1d 3 Good · 2d 4 Easy · 8d")
        assert "Knew it" not in learner.screen
        await learner.press("4", *(key for last in "231yn" for key in ("space", last)))
    assert ratings() == [4, 2, 3, 1, 3, 1]
    assert [card.schedule.interval_days for card in collection.cards()] == [8, 1, 2, 1, 2, 1]


async def test_the_ladder_keeps_its_two(study, review, ratings):
    study(recall("a") + recall("b"))
    async with review() as learner:
        await learner.press("space", "2", "4")
        assert "Knew it" in learner.screen and "Good" not in learner.screen and not ratings()
        await learner.press("3", "space", "1")
    assert ratings() == [3, 1]


def test_plain_mode_and_the_command(study, rung, ratings):
    study("".join(map(recall, "abcd")))
    assert "rung scheduler course fsrs" in rung("rate", "course/d", "easy").err
    rung("scheduler", "course", "fsrs")
    assert json.loads(rung("rate", "course/d", "Easy", "--json").out)["interval"] == 8
    out = rung("review", "--plain", input="\n5\n2\n\neasy\n\ny\n").out
    assert "1 Again (1d), 2 Hard (1d), 3 Good (2d), 4 Easy (8d)" in out
    assert ratings() == [4, 2, 4, 3]


def test_retention_is_chosen_by_command_or_in_the_settings(study, rung, home):
    def shown(*words):
        return json.loads(rung("scheduler", "course", *words, "--json").out)["retention"]

    study(recall("a"))
    assert shown("--retention", "0.8") == shown("fsrs") == 0.8
    assert 'course = "fsrs 80%"' in (home / "settings.toml").read_text()
    assert json.loads(rung("rate", "course/a", "4", "--json").out)["interval"] > 20
    write_files(home, {"settings.toml": '[scheduler]\ncourse = "fsrs 95%"'})
    assert shown() == 0.95
    for bad in ("100", "0.5", "high", ""):
        assert "from 70% to 99%" in rung("scheduler", "course", "--retention", bad).err
    assert "is for FSRS" in rung("scheduler", "course", "ladder", "--retention", "80").err


async def test_after_key_points_are_ticked_the_digits_rate(study, collection, review):
    study(div(".recall #a", "Q", "Points:\n- one\n- two"))
    switch_scheduler(collection, "course", "fsrs")
    async with review() as learner:
        await learner.press("space", "1", "2")
        await learner.sees("Knew it · 2d (suggested)", "Enter More ratings")
        await learner.press("enter", "enter")
        await learner.sees("[x] two", "2 Hard · 1d 3 Good · 2d (suggested)")
        await learner.press("4")
    [card] = collection.cards()
    assert card.schedule.interval_days == 8


async def test_the_keys_follow_a_switch_in_another_window(study, rung, review, ratings):
    study("".join(map(recall, "abc")))
    async with review() as learner:
        await learner.sees("Front of a")
        rung("scheduler", "course", "fsrs")
        await learner.press("space")
        await learner.sees("1 Again · 1d 2 Hard · 1d 3 Good · 2d 4 Easy · 8d")
        await learner.press("4")
        await learner.sees("Front of b")
        rung("scheduler", "course", "ladder")
        await learner.press("space", "2", "4")
        assert "Knew it" in learner.screen and ratings() == [4]


@pytest.mark.parametrize(("key", "passed"), [("1", False), ("2", True), ("4", True)])
async def test_a_key_that_is_showing_at_a_switch_logs_what_it_says(
    study, collection, rung, review, ratings, grades, key, passed
):
    study(recall("a"))
    switch_scheduler(collection, "course", "fsrs")
    async with review() as learner:
        await learner.press("space")
        await learner.sees("4 Easy")
        rung("scheduler", "course", "ladder")
        await learner.press(key)
    [card] = collection.cards()
    assert ratings() == [int(key)] and caches_equal_a_replay(collection)
    assert grades() == [passed] and card.schedule.interval_days == 1
