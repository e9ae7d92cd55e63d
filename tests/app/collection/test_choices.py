from rung.app.collection.choices import pause_until
from rung.app.collection.collection import Collection
from rung.app.collection.statistics import gather
from tests.support import answer, caches, recall, write_files


def test_a_holiday_keeps_the_streak_and_a_cap_spreads_the_backlog(collection, study, clock, home):
    study("".join(recall(n) for n in range(30)))
    for name in (4, 3, 2, 1, 0):
        answer(collection, name)
        clock.advance(days=1)
    pause_until(collection, collection.today + 10)
    clock.advance(days=9)
    assert collection.plan().cards == []
    clock.advance(days=1)
    assert gather(collection).streak == 5
    write_files(home, {"settings.toml": "reviews_per_day = 2"})
    with Collection(home, clock) as capped:
        assert [capped.card_numbered(c.card).name for c in capped.plan().cards] == [
            "course/4",
            "course/3",
        ]
        answer(capped, 4)
        assert len(capped.plan().cards) == 1


def test_switching_scheduler_replays_the_log_and_can_be_undone(collection, study, clock, home):
    study(recall("a"))
    for gap in (1, 3, 7):
        answer(collection, "a")
        clock.advance(days=gap)
    original = caches(collection)

    def interval_with(setting):
        write_files(home, {"settings.toml": f"[scheduler]\n{setting}"})
        with Collection(home, clock) as reopened:
            return reopened.card_named("course/a").schedule.interval_days

    assert interval_with("course = [1, 2, 50]") == 50
    assert interval_with('course = "fsrs"') > 7
    assert interval_with("") == 7
    assert caches(collection)[0]["course/a"] == original[0]["course/a"]


def test_the_commands_for_schedulers_holidays_and_statistics(rung, home):
    assert rung("stats", "--json").json["recall"] is None and "streak of 0" in rung("stats").out
    rung("rate", "regression/residual-sum", "pass")
    assert rung("stats", "--json").json["recall"]["today"] > 0.99
    assert rung("scheduler", "regression", "2,5", "--json").json["scheduler"] == [2, 5]
    assert "regression = [2, 5]" in (home / "settings.toml").read_text()
    assert rung("cards", "residual-sum", "--json").json[0]["interval"] == 2
    assert "default parameters" in rung("scheduler", "regression", "fsrs").out
    assert "rising gaps" in rung("scheduler", "regression", "5", "2").err
    rung("pause", 3)
    assert rung("due", "--json").json["new"] == 0
    rung("pause", 0)
    assert rung("due", "--json").json["new"] > 0
