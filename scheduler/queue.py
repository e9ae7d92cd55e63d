"""The day's queue: which cards are asked today, and in what order."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple

_USUAL_SECONDS = {"code": 180, "order": 45, "predict": 40, "match": 30, "choice": 15}
_USUAL_SECONDS_OTHERWISE = 12
# A learner who walked away mid-card should not inflate tomorrow's estimate.
_LONGEST_TIMES_USUAL = 4


class Limits(NamedTuple):
    """The most cards that one day may ask."""

    new_per_day: int = 20
    # 0 for no limit.
    reviews_per_day: int = 0


class Candidate(NamedTuple):
    """A card that could be asked today."""

    card: int
    # Cards of one cloze or one reverse pair share a note.
    note: int
    course: str
    kind: str
    last_taken_ms: int | None


class Plan(NamedTuple):
    """The cards that will be asked today."""

    due: list[Candidate]
    new: list[Candidate]

    @property
    def cards(self) -> list[Candidate]:
        return self.due + self.new

    @property
    def minutes(self) -> int:
        """Roughly how long the plan takes; 0 only when it is empty."""
        seconds = sum(map(_expected_seconds, self.cards))
        return max(1, round(seconds / 60)) if self.due or self.new else 0


def plan_day(
    due_oldest_first: Iterable[Candidate],
    new_by_course: Iterable[Iterable[Candidate]],
    notes_seen_today: Iterable[int],
    introduced_today: int,
    reviewed_today: int = 0,
    limits: Limits = Limits(),  # noqa: B008
) -> Plan:
    """All due cards, then new ones up to the limit, with at most one card of any note.

    Courses take turns at the new cards, so a long one cannot starve the others.
    """
    taken = set(notes_seen_today)

    def one_per_note(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        for candidate in candidates:
            if candidate.note not in taken:
                taken.add(candidate.note)
                yield candidate

    due = list(one_per_note(due_oldest_first))
    room = max(0, limits.reviews_per_day - reviewed_today)
    if limits.reviews_per_day and len(due) > room:
        # New cards would only add to a backlog that is being held back.
        return Plan(due[:room], [])
    rounds = zip_longest(*map(one_per_note, new_by_course))
    in_turn = (candidate for candidate in chain.from_iterable(rounds) if candidate)
    return Plan(due, list(islice(in_turn, max(0, limits.new_per_day - introduced_today))))


def _expected_seconds(candidate: Candidate) -> float:
    usual = _USUAL_SECONDS.get(candidate.kind, _USUAL_SECONDS_OTHERWISE)
    if candidate.last_taken_ms is None:
        return usual
    return min(candidate.last_taken_ms / 1000, usual * _LONGEST_TIMES_USUAL)
