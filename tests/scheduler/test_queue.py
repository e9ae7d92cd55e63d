from hypothesis import given
from hypothesis import strategies as st

from rung.scheduler.queue import Candidate, plan_day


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
