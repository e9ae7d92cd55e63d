"""Questions that are answered by picking from a list."""

import random
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from rung.app.questions.credit import share_of_places
from rung.app.questions.entries import entry_text, find_entry
from rung.app.questions.errors import Unreadable
from rung.app.questions.inputs import ChoicesInput
from rung.app.questions.question import Question
from rung.app.questions.score import Score
from rung.app.questions.verdict import Detail, Verdict
from rung.content.model.cards import Card, Choice

# "All of the above", "None of these", "Both" and the like speak of the choices before them.
_ABOUT_THE_OTHERS = re.compile(
    r"""\W*(all|none|both|neither|either|any|some|each|more\ than\ one|no)
    (\ (of\ )?(the\ (above|others?|preceding|previous)|these|those|them|above)
       (\ (answers?|choices?|options?|statements?))?(\ (is|are)\ \w+)?
    )?\W*""",
    re.IGNORECASE | re.VERBOSE,
)
_ALONE_IS_AN_ANSWER = ("all", "none", "any", "some", "each", "no")


@dataclass
class ChoiceQuestion(Question):
    """A question that is right when exactly its right choices are picked."""

    # In the order shown.
    choices: list[Choice]
    # The author's message for a choice, by its position, and for a whole set of them.
    mistakes: dict[int, str] = field(default_factory=dict)
    wrong_sets: dict[frozenset[int], str] = field(default_factory=dict)
    # On an exam's paper, from before the card was changed.
    said_choose_one: bool = False

    @classmethod
    def of(cls, card: Card, seed: int) -> "ChoiceQuestion":
        """For a `choice` card."""
        keeps_order = card.shuffle is False
        return cls(card, seed, list(card.choices) if keeps_order else shuffled(card.choices, seed))

    @property
    def right(self) -> set[int]:
        return {position for position, choice in enumerate(self.choices) if choice.right}

    @property
    def takes_several(self) -> bool:
        return len(self.right) > 1

    def add_mistake(self, message: str, positions: set[int], as_a_set: bool) -> None:
        if as_a_set:
            self.wrong_sets.setdefault(frozenset(positions), message)
        else:
            self.mistakes.setdefault(min(positions), message)

    @property
    def input(self) -> ChoicesInput:
        multiple = self.takes_several
        return ChoicesInput(
            instruction="Choose all that are right" if multiple else "Choose one",
            entries=[choice.text for choice in self.choices],
            multiple=multiple,
        )

    def read(self, response: str) -> None:
        if not self.input.picked(response):
            raise Unreadable("Choose an answer first.")

    def grade(self, response: str) -> Verdict:
        self.read(response)
        picked = self.input.picked(response)
        advice = "\n\n".join(self.mistakes[at] for at in sorted(picked) if at in self.mistakes)
        advice = self.wrong_sets.get(frozenset(picked), advice)
        details = (Detail("You chose", self._texts(picked)), *self.solution())
        return Verdict.of(picked == self.right, details, advice)

    def solution(self) -> tuple[Detail, ...]:
        return (Detail("Answer", self._texts(self.right)),)

    def right_response(self) -> str:
        return self.input.response_for(self.right)

    def as_given(self, response: str) -> str:
        return self._texts(self.input.picked(response))

    def regrade(self, given: str, passed: bool, runner: object) -> Verdict:
        """Only the sets that have a verdict of their own need to be told apart."""
        lines = sorted(given.strip("\n").split("\n"))
        for picked in (self.right, *self.wrong_sets, *({at} for at in self.mistakes)):
            if sorted(self._texts(picked).strip("\n").split("\n")) == lines:
                return self.grade(self.input.response_for(picked))
        return Verdict.of(False)

    def response_from(self, answers: Sequence[str]) -> str:
        return self.input.response_for(
            {find_entry(text, self.input.entries, "choices") for text in answers}
        )

    def allow_for(self, as_seen: Callable[[], Question]) -> None:
        if self.takes_several:
            seen = as_seen()
            self.said_choose_one = isinstance(seen, ChoiceQuestion) and not seen.takes_several

    def score(self, response: str, as_built: Card) -> Score:
        score, picked = super().score(response, as_built), self.input.picked(response)
        score.choices = [self._texts([position]) for position in sorted(picked)]
        # A paper that said "choose one" still means that once a second is accepted.
        if self.said_choose_one and len(picked) == 1:
            score.share = float(picked <= self.right)
        return score

    @property
    def filled_texts(self) -> list[str]:
        return super().filled_texts + self.input.entries

    def _texts(self, positions: Collection[int]) -> str:
        return "\n".join(entry_text(self.choices[at].text) for at in sorted(positions))


class SeveralChoicesQuestion(ChoiceQuestion):
    """A question whose script draws which choices are right, and how many."""

    @property
    def takes_several(self) -> bool:
        """Even where just one is right, which would otherwise be given away."""
        return True

    def partial_share(self, response: str) -> float:
        picked = self.input.picked(response)
        ticks = [position in picked for position in range(len(self.choices))]
        return share_of_places(ticks, [choice.right for choice in self.choices])


def shuffled(choices: Sequence[Choice], seed: int) -> list[Choice]:
    """Those that speak of the others stay last, in the order written."""
    last = [choice for choice in choices if _is_about_the_others(choice.text)]
    mixed = random.Random(seed).sample(choices, len(choices))
    return [choice for choice in mixed if choice not in last] + last


def _is_about_the_others(text: str) -> bool:
    found = _ABOUT_THE_OTHERS.fullmatch(text)
    # A bare "None" or "all" may well be Python's.
    return found is not None and bool(found[2] or found[1].lower() not in _ALONE_IS_AN_ANSWER)
