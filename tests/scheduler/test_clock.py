from rung.scheduler.clock import next_time_ms
from rung.scheduler.events import Event, EventKind


def test_a_clock_set_back_cannot_reorder_history():
    assert next_time_ms(5, [Event(1, 900, 1, 1, EventKind.ANSWER, 1)]) == 901
