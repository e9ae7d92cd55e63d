import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.app.collection.choices import pause_until, switch_scheduler
from rung.app.collection.collection import Collection
from rung.app.collection.statistics import gather
from rung.app.common.errors import RungError
from rung.app.settings import TEMPLATE, Settings, read_settings
from rung.app.study.journal import Journal
from rung.app.study.sitting import Sitting
from rung.scheduler.events import Context, EventKind
from tests.pilot import running
from tests.support import caches, caches_equal_a_replay, div, lesson, predict, recall, write_files


def answer(collection, name, passed=True, **details):
    return Journal(collection).answer(
        collection.card_named(f"course/{name}").number, passed, **details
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


def test_statistics(collection, study, clock):
    study(
        {"a.md": recall("a", "tags=x") + recall("new"), "l.md": lesson(recall("b", 'tags="x y"'))}
    )
    for a, b in ((True, True), (True, False), (None, False)):
        if a:
            answer(collection, "a", a, confidence=90)
        answer(collection, "b", b, mistake=None if b else "Sign", confidence=50, taken_ms=40_000)
        clock.advance(days=1)
    answer(collection, "b", True, context=Context.RETRY)
    answer(collection, "a", False, mistake="Sign", confidence=90)
    Journal(collection).undo()
    stats = gather(collection)
    assert (stats.streak, stats.minutes, list(stats.answers_by_day.values())) == (
        4,
        2,
        [2, 2, 1, 1],
    )
    assert (stats.load[:3], stats.cards_per_rung) == ([1, 1, 0], {0: 1, 1: 1, 3: 1})
    assert (stats.by_rung, stats.by_lesson) == ([("1", 3, 1)], [("Lesson one", 2, 0)])
    assert stats.by_tag == [("y", 2, 0), ("x", 3, 1)]
    assert [card["id"] for card in stats.weakest] == ["course/b"]
    assert stats.mistakes == [{"id": "course/b", "message": "Sign", "times": 2}]
    assert stats.calibration == [("50", 3, 1), ("90", 2, 2)]


def test_the_commands(rung, home):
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


def test_the_template_is_the_defaults(home):
    uncommented = "\n".join(
        line.removeprefix("# ") if " = " in line else line for line in TEMPLATE.split("\n")
    )
    settings = read_settings(write_files(home, {"settings.toml": "\ufeff" + uncommented}))
    assert settings[:3] == Settings()[:3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("new_per_dy = 5", 'did you mean "new_per_day"'),
        ('[keys]\nmissed = "y"', "both knew_it and missed"),
        ('[keys]\nhint = "ctlr+t"', "is not a key"),
        ("new_per_day = 99999999999999999999", "whole number"),
        ("new_per_day = -1", "whole number"),
        ('day_start = "25:00"', "time of day"),
        ("\ntheme = dark", "line 2"),
        ("[scheduler]\na = [3, 1]", "rising gaps"),
        ('[keys]\nhnt = "g"', 'did you mean "hint"'),
    ],
)
def test_a_bad_setting_names_the_cause(home, text, cause):
    with pytest.raises(RungError, match=cause):
        read_settings(write_files(home, {"settings.toml": text}))


async def test_settings_change_limits_the_day_and_keys(study, home, clock, loader):
    study(recall("a") + recall("b"))
    write_files(
        home, {"settings.toml": 'new_per_day = 1\nday_start = "13:30"\n[keys]\nknew_it = "j"'}
    )
    with Collection(home, clock) as collection:
        assert collection.today == clock().toordinal() - 1
        async with running(collection, loader, lambda app: app.review()) as learner:
            await learner.press("space")
            await learner.sees("j Knew it", "0/1")
            await learner.press("j")
            await learner.sees("Summary")


async def test_the_browser(study, collection, loader):
    study(recall("a") + div(".recall #ja tags=lang", "勉強する", "Answer: ÉTUDE [b]"))
    answer(collection, "ja", False, given="my guess")
    async with running(collection, loader) as learner:
        await learner.press("b")
        await learner.sees("2 cards", "Back of a")
        await learner.type("étu tag:lang")
        await learner.sees("1 card", "ÉTUDE [b]", "miss → 1d my guess")
        await learner.press("ctrl+s")
        await learner.sees("suspended recall")
        await learner.press("ctrl+g", "ctrl+r")
        await learner.sees("new recall", "reset")
        await learner.press("ctrl+p")
        await learner.sees("勉強する", "0/1")
        await learner.press("escape", "ctrl+u")
        await learner.type("勉強 is:duee")
        await learner.sees('did you mean "due"')


async def test_confidence_reaches_the_statistics_screen(study, collection, loader):
    study(predict("answer = 1"))
    async with running(collection, loader, size=(80, 50)) as learner:
        await learner.press("enter")
        await learner.sees("How sure?")
        await learner.press("f3", "f3")
        await learner.sees("70% sure")
        await learner.type("1\n")
        await learner.press("escape", "s")
        await learner.sees("streak of 1 day", "next 30 days", "% sure", "you would remember about")
    assert gather(collection).calibration == [("70", 1, 1)]
