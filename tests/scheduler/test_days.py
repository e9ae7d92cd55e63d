from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from rung.scheduler.days import study_day
from rung.scheduler.events import Context, Event, EventKind
from rung.scheduler.ladder import GAPS_DAYS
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
