"""What a logged answer is worth, given what its rerun found."""

from collections.abc import Mapping, Set
from enum import Enum, auto
from typing import NamedTuple

from rung.app.homework.libraries import differing
from rung.app.homework.report import Answer, Report
from rung.content.model.cards import Card

# Whether an answer is right, and the author's message if it is a known mistake.
Rerun = tuple[bool, str]

_LONGEST_NAME = 40


class Ruling(Enum):
    """What a logged answer turned out to be."""

    VERIFIED = auto()
    SELF_REPORTED = auto()
    REJECTED = auto()
    # A pass that a rerun cannot confirm, through no fault of the student's.
    EXCUSED = auto()
    # A pass that is wrong now, where only the instructor knows whether the card has changed.
    UNCONFIRMED = auto()
    MISSED = auto()
    # The student's time ran out before its turn.
    WAITING = auto()


class Regraded(NamedTuple):
    """An answer, and what became of it."""

    answer: Answer
    ruling: Ruling
    # The card is not what it was when it was answered, or is gone.
    is_changed: bool = False
    # It counts towards a deadline.
    is_done: bool = False
    mistake: str = ""
    # For a pass that its rerun did not confirm: why it has this ruling.
    reason: str = ""


class Decisions(NamedTuple):
    """What the instructor says of the passes that would be unconfirmed."""

    excused_cards: frozenset[str] = frozenset()
    rejects_the_rest: bool = False


class Judge:
    """Rules on the answers in one report."""

    def __init__(
        self,
        report: Report,
        changed: Set[Answer],
        versions: Mapping[str, int],
        libraries: Mapping[str, str],
        decisions: Decisions,
    ) -> None:
        """`changed` were logged with another version, or their card is gone."""
        self._changed, self._decisions = changed, decisions
        self._libraries = report.libraries, libraries
        # All that there is to go by for an answer with no version.
        self._seen_otherwise = {answer.card for answer in changed} | {
            card for card, theirs in report.cards.items() if versions.get(card) != theirs
        }

    def on_their_word(self, answer: Answer, card: Card | None) -> Regraded:
        is_changed = answer in self._changed
        if not answer.passed:
            return Regraded(answer, Ruling.MISSED, is_changed)
        if not card:
            return Regraded(answer, Ruling.EXCUSED, is_changed)
        return Regraded(answer, Ruling.SELF_REPORTED, is_changed, is_done=answer.seed is not None)

    def rule(self, answer: Answer, card: Card, rerun: Rerun | None, missing: list[str]) -> Regraded:
        """`rerun` is None if the card's scripts failed. `missing` are modules that it imports."""
        is_right, mistake = rerun or (False, "")
        is_changed = answer in self._changed
        if not answer.passed:
            # If a fix has made it right, the card was at fault.
            is_done = is_right and (is_changed or not answer.version)
            return Regraded(answer, Ruling.MISSED, is_changed, is_done, mistake)
        if is_right:
            return Regraded(answer, Ruling.VERIFIED, is_changed, is_done=True)
        if excuse := self._excuse(answer, card, rerun, missing):
            return Regraded(answer, Ruling.EXCUSED, is_changed, is_done=True, reason=excuse)
        if not answer.version and not self._decisions.rejects_the_rest:
            reason = "it is wrong now, and the log does not say which version was asked"
            return Regraded(answer, Ruling.UNCONFIRMED, reason=reason)
        reason = "it is wrong on a rerun"
        if missing:
            reason = f"it imports {missing[0][:_LONGEST_NAME]}, which is not installed here"
        return Regraded(answer, Ruling.REJECTED, mistake=mistake, reason=reason)

    def _excuse(self, answer: Answer, card: Card, rerun: Rerun | None, missing: list[str]) -> str:
        if answer in self._changed or (not answer.version and card.id in self._seen_otherwise):
            return "the card has changed"
        if not answer.version and card.id in self._decisions.excused_cards:
            return "you gave --excuse"
        if not rerun:
            return "the card's script fails"
        # No release of another library would have supplied a module that is missing.
        if not missing and (names := differing(card, answer.given or "", *self._libraries)):
            return f"they had another release of {' and '.join(names)}"
        return ""
