from collections import Counter

import pytest

from rung.app.collection.choices import pause_until
from rung.app.collection.collection import Collection
from rung.app.collection.courses import add_course
from rung.app.common.errors import RungError
from rung.app.study.backlog import spread_backlog
from rung.app.study.journal import Journal
from rung.app.study.overview import overview
from tests.support import answer, deck, numbered, pass_all, queue, write_files


def away_for_a_month(collection, clock):
    pass_all(collection, collection.plan(ahead=True).cards[:60])
    clock.advance(days=30)


def test_after_an_absence_new_cards_wait_until_the_backlog_is_gone(collection, study, clock):
    study(deck(numbered("a", 100)))
    away_for_a_month(collection, clock)
    assert list(map(len, collection.plan())) == [60, 0] and overview(collection).has_backlog
    pass_all(collection, collection.plan().cards)
    assert list(map(len, collection.plan())) == [0, 20]


def test_a_spread_backlog_comes_in_even_shares_and_can_be_undone(collection, study, clock):
    study(deck(numbered("a", 100)))
    away_for_a_month(collection, clock)
    spread_backlog(collection, 2)
    Journal(collection).undo()
    assert len(collection.plan().due) == 60
    assert spread_backlog(collection, 3).startswith("Spread 60 reviews over 3 days")
    days = []
    for _ in range(4):
        days.append(list(map(len, collection.plan())))
        pass_all(collection, collection.plan().due)
        clock.advance(days=1)
    # The last day's are the first day's again, which have climbed to three days.
    assert days == [[20, 0], [20, 0], [20, 0], [20, 20]]


def test_homework_is_neither_put_off_nor_held_back(collection, study, clock):
    study({"a.md": deck(numbered("a", 60)), "b.md": deck(numbered("b", 9), due="2026-04-02")})
    answer(collection, "b0", False)
    pass_all(collection, collection.plan("deck:a", ahead=True).cards)
    clock.advance(days=30)
    spread_backlog(collection, 30)
    assert queue(collection) == ["a0", "a1", *numbered("b", 5)]


def test_a_short_sitting_takes_the_cards_most_at_risk(collection, study, clock):
    study(deck(["sturdy", *numbered("frail", 5), "new"]))
    for gap in (1, 3, 7, 14):
        answer(collection, "sturdy")
        clock.advance(days=gap)
    clock.advance(days=1)
    for name in numbered("frail", 5):
        answer(collection, name)
    clock.advance(days=4)
    assert queue(collection)[0] == "sturdy"
    numbers = [card.card for card in collection.plan(minutes=1).cards]
    assert numbers == [card.number for card in collection.cards("frail")]
    assert len(collection.plan(minutes=2).cards) == 7


def test_a_course_with_limits_of_its_own_has_its_own_allowance(home, tmp_path, clock):
    settings = "new_per_day = 4\n[limits.b]\nnew_per_day = 6\nreviews_per_day = 5"
    write_files(home, {"settings.toml": settings})
    with Collection(home, clock, bundled=False) as collection:
        for name in "abc":
            add_course(collection, write_files(tmp_path / name, deck(numbered(name, 20))))

        def counts():
            return [Counter(card.course for card in cards) for cards in collection.plan()]

        assert counts() == [{}, {"a": 2, "b": 6, "c": 2}]
        pass_all(collection, collection.plan("course:b").cards)
        assert counts() == [{}, {"a": 2, "c": 2}]
        clock.advance(days=1)
        assert counts() == [{"b": 5}, {"a": 2, "c": 2}]
        pass_all(collection, collection.plan().due[:3])
        assert counts() == [{"b": 2}, {"a": 2, "c": 2}]


def test_plain_mode_offers_and_spreads(rung, home, tmp_path, clock):
    with Collection(home, clock, bundled=False) as collection:
        add_course(collection, write_files(tmp_path / "c", deck(numbered("a", 70))))
        away_for_a_month(collection, clock)

    def review(*options):
        return rung("review", "--plain", *options, input=":quit\n").out

    assert "--spread DAYS" in review() and "Card 1 of 5," in review("--minutes", 1)
    assert "Card 1 of 15," in review("--spread", 4)
    assert rung("due").out.startswith("15 due, 0 new")


def test_undoing_a_spread_also_takes_back_its_hold_on_new_cards(collection, study, clock):
    study(deck(numbered("a", 100)))
    away_for_a_month(collection, clock)
    spread_backlog(collection, 2)
    spread_backlog(collection, 30)
    Journal(collection).undo()
    assert collection.catching_up_until == collection.today + 2
    Journal(collection).undo()
    pass_all(collection, collection.plan().due)
    assert list(map(len, collection.plan())) == [0, 20]


def test_a_backlog_is_not_spread_over_a_holiday(collection, study, clock):
    study(deck(numbered("a", 100)))
    away_for_a_month(collection, clock)
    pause_until(collection, collection.today + 5)
    with pytest.raises(RungError, match="paused until 2026-04-06"):
        spread_backlog(collection, 3)
    assert not collection.catching_up_until
