"""Fitting FSRS to a learner's log, where the optional optimiser is installed."""

from collections.abc import Sequence
from importlib.util import find_spec

from rung.scheduler.clock import days_elapsed
from rung.scheduler.events import Event, EventKind, Rating, in_force
from rung.scheduler.replay import moves

FEWEST_REVIEWS = 1000


def can_fit() -> bool:
    return bool(find_spec("fsrs_rs_python"))


def fitted_parameters(histories: Sequence[Sequence[Event]]) -> tuple[float, ...]:
    """FSRS's parameters for these cards' events. Empty when there are too few reviews."""
    from fsrs_rs_python import FSRS, FSRSItem, FSRSReview  # noqa: PLC0415 - an optional extra

    items = []
    for history in histories:
        answers: list[Event] = []
        for event in in_force(history):
            if event.kind == EventKind.RESET:
                answers.clear()
            elif moves(event):
                answers.append(event)
        gaps = days_elapsed([answer.day for answer in answers])
        reviews = []
        for answer, gap in zip(answers, gaps, strict=True):
            reviews.append(FSRSReview(Rating.of(answer.passed, answer.rating), gap))
            # The optimiser panics on an item that does not end on a later day.
            if gap:
                items.append((answer.time_ms, FSRSItem(reviews.copy())))
    if len(items) < FEWEST_REVIEWS:
        return ()
    in_order = [item for _, item in sorted(items, key=lambda pair: pair[0])]
    return tuple(round(weight, 4) for weight in FSRS([]).compute_parameters(in_order))
