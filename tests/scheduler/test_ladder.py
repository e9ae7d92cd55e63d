from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.scheduler.clock import next_time_ms
from rung.scheduler.days import study_day
from rung.scheduler.events import Context, Event, EventKind
from rung.scheduler.ladder import GAPS_DAYS
from rung.scheduler.queue import Candidate, plan_day
from rung.scheduler.replay import after_answer
from rung.scheduler.schedule import Schedule
from tests.support import replay

ZONES = [
    ZoneInfo(name)
    for name in (
        "UTC",
        "America/New_York",
        "America/Santiago",
        "Europe/Helsinki",
        "Australia/Lord_Howe",
        "Asia/Kathmandu",
        "Pacific/Kiritimati",
        "Pacific/Pago_Pago",
    )
]
# Most draws land within hours of a clock change in one of those zones.
CLOCK_CHANGES = [(3, 8), (3, 29), (4, 5), (9, 6), (10, 4), (10, 25), (11, 1), (12, 31)]
instants = st.builds(
    lambda day, minutes: datetime(2026, *day, tzinfo=UTC) + timedelta(minutes=minutes),
    st.sampled_from(CLOCK_CHANGES),
    st.integers(-36 * 60, 36 * 60),
)
zones = st.sampled_from(ZONES)


def answers(*days_and_passes, context=Context.REVIEW):
    return [
        Event(1, n, 1, n, EventKind.ANSWER, day, context, passed)
        for n, (day, passed) in enumerate(days_and_passes)
    ]


def test_passes_on_time_climb_the_ladder_and_stay_at_the_top():
    schedule, day, gaps = Schedule(), 100, []
    for _ in range(7):
        schedule = after_answer(schedule, day, True)
        gaps.append(schedule.due_day - day)
        day = schedule.due_day
    assert gaps == [1, 3, 7, 14, 30, 30, 30]


@pytest.mark.parametrize(
    ("history", "interval", "due", "misses"),
    [
        pytest.param([(10, False)], 1, 11, 0, id="a first guess is never a miss"),
        pytest.param([(10, True), (10, True)], 1, 11, 0, id="an early pass moves nothing"),
        pytest.param([(10, True), (50, True)], 3, 53, 0, id="overdue climbs one rung from then"),
        pytest.param([(10, True), (11, True), (12, False)], 1, 13, 1, id="an early miss resets"),
    ],
)
def test_rules(history, interval, due, misses):
    schedule = replay(answers(*history))
    assert (schedule.interval_days, schedule.due_day, schedule.misses) == (interval, due, misses)


@pytest.mark.parametrize("context", [Context.RETRY, Context.LESSON, Context.EXAM])
def test_answers_outside_a_review_move_nothing(context):
    first = answers((10, True))
    assert replay(first + answers((11, True), (12, False), context=context)) == replay(first)


def test_an_unknown_kind_of_event_is_ignored():
    first = answers((10, True))
    assert replay([*first, Event(1, 5, 1, 5, 99, 11)]) == replay(first)


@given(instants, zones)
def test_the_day_turns_at_four_on_the_wall_clock(instant, zone):
    local = instant.astimezone(zone)
    expected = local.date() - timedelta(days=local.hour < 4)
    assert date.fromordinal(study_day(local)) == expected


@given(instants, zones, st.integers(0, 48 * 60))
def test_the_day_never_goes_back_in_one_place(instant, zone, minutes):
    later = instant + timedelta(minutes=minutes)
    assert study_day(instant.astimezone(zone)) <= study_day(later.astimezone(zone))


@given(instants, zones)
def test_a_gap_counts_calendar_days_however_long_they_are(instant, zone):
    local = instant.astimezone(zone)
    schedule = after_answer(Schedule(), study_day(local), True)
    four = datetime.combine(date.fromordinal(schedule.due_day), datetime.min.time(), zone)
    four = four.replace(hour=4).astimezone(UTC)
    just_before = study_day((four - timedelta(seconds=1)).astimezone(zone))
    assert after_answer(schedule, just_before, True).interval_days == 1
    assert after_answer(schedule, study_day(four.astimezone(zone)), True).interval_days == 3


trips = st.lists(st.tuples(st.integers(0, 40 * 24), zones, st.booleans()), min_size=1, max_size=25)


@given(instants, trips)
def test_a_traveller_is_held_to_the_ladder(instant, trip):
    rung, due, history = None, None, []
    for hours, zone, passed in trip:
        instant += timedelta(hours=hours % 30 if hours % 2 else hours)
        local = instant.astimezone(zone)
        today = local.date() - timedelta(days=local.hour < 4)
        if rung is None or not passed:
            rung, due = 0, today + timedelta(days=1)
        elif today >= due:
            rung = min(rung + 1, 4)
            due = today + timedelta(days=GAPS_DAYS[rung])
        history.append((study_day(local), passed))
        schedule = replay(answers(*history))
        assert (schedule.interval_days, schedule.due_day) == (GAPS_DAYS[rung], due.toordinal())


@given(st.lists(st.tuples(st.integers(1, 60), st.booleans()), min_size=1), st.data())
def test_an_undone_answer_is_as_if_it_was_never_given(history, data):
    events = answers(*history)
    target = data.draw(st.sampled_from(events))
    undo = Event(
        1, 999, 1, 999, EventKind.UNDO, 1, target_device=1, target_sequence=target.sequence
    )
    assert replay([*events, undo]) == replay([event for event in events if event != target])


def test_a_clock_set_back_cannot_reorder_history():
    assert next_time_ms(5, [Event(1, 900, 1, 1, EventKind.ANSWER, 1)]) == 901


def candidates(course, notes):
    return [Candidate(n, note, course, "recall", None) for n, note in enumerate(notes)]


notes = st.lists(st.integers(0, 40), max_size=60)


@given(notes, notes, notes, st.integers(0, 25))
def test_a_day_has_one_card_per_note_and_keeps_the_new_limit(due, new, seen, introduced):
    plan = plan_day(candidates("a", due), [candidates("a", new)], seen, introduced)
    asked = [card.note for card in plan.cards]
    assert len(asked) == len(set(asked) - set(seen))
    assert {card.note for card in plan.due} == set(due) - set(seen)
    assert len(plan.new) == min(max(0, 20 - introduced), len(set(new) - set(due) - set(seen)))


def test_courses_take_turns_at_new_cards():
    plan = plan_day([], [candidates("long", range(100)), candidates("short", [500, 501])], [], 0)
    assert [card.course for card in plan.new[:6]] == ["long", "short"] * 2 + ["long"] * 2
