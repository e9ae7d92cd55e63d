import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.scheduler.events import Context, Event, EventKind
from rung.scheduler.replay import after_answer
from rung.scheduler.schedule import Schedule
from tests.support import replay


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


@given(st.lists(st.tuples(st.integers(1, 60), st.booleans()), min_size=1), st.data())
def test_an_undone_answer_is_as_if_it_was_never_given(history, data):
    events = answers(*history)
    target = data.draw(st.sampled_from(events))
    undo = Event(
        1, 999, 1, 999, EventKind.UNDO, 1, target_device=1, target_sequence=target.sequence
    )
    assert replay([*events, undo]) == replay([event for event in events if event != target])
