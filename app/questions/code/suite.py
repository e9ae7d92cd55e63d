"""A code card's cases for one seed, with the reference's results and how to match them."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
from msgspec import structs

from rung.app.questions.comparing.closeness import Closeness
from rung.app.questions.comparing.compare import floats_in
from rung.app.questions.comparing.noise import NEAR_ZERO, Noise
from rung.app.questions.credit import Passes
from rung.app.sandbox.errors import ScriptFailed
from rung.app.sandbox.worker.messages import Case, Inputs, Outcome
from rung.app.sandbox.worker.requests import (
    AsFunction,
    AsModule,
    AsQuery,
    AsScript,
    Hold,
    Solve,
    Use,
)
from rung.content.model.cards import Card
from rung.content.parsing.starters import takes_a_case

# Unpacking cases is no part of anybody's answer, so it has a limit of its own.
_UNPACKING_SECONDS = 60


@dataclass(frozen=True)
class Suite:
    """Cases with their expected outcomes. A wider one replaces it, so no thread sees it change."""

    card: Card
    # The first is the visible example.
    cases: list[Case]
    expected: list[Outcome]
    # So many come first, and share the card's time limit. The rest are the further cases.
    core: int
    closeness: Closeness
    # A tiny result that may be noise or real, where the author has not said which.
    undecided: float | None = None
    # Functions that the starter leaves to the learner, and that no case has called.
    unreached: list[str] = field(default_factory=list)
    # How many further cases the reference was tried on; None until they are drawn.
    further_tried: int | None = None
    # Why any of those were left out.
    warnings: list[ScriptFailed] = field(default_factory=list)

    @property
    def example_inputs(self) -> object:
        """The visible example's inputs, as they are shown."""
        return self.cases[0].arguments, self.cases[0].tables

    @property
    def has_inputs(self) -> bool:
        """A card without any has one right result, so showing that would give it away."""
        if driver := self.card.script("driver"):
            return takes_a_case(driver.source)
        return self.card.shape != "script" or bool(self.cases[0].names)

    @cached_property
    def hold(self) -> Hold:
        """The one job that gives a worker these cases, by which a waiting worker is known."""
        return hold_job(self.card, self.cases)

    @cached_property
    def counts_printing(self) -> bool:
        if self.card.printed is not None:
            return self.card.printed
        return any(outcome.printed.strip() for outcome in self.expected if not outcome.failure)

    @cached_property
    def counts_arguments(self) -> bool:
        if self.card.arguments is not None:
            return self.card.arguments
        returns_nothing = all(outcome.value is None for outcome in self.expected)
        return returns_nothing and any(outcome.changed_arguments for outcome in self.expected)

    def passes(self, faults: list[str | None]) -> Passes:
        """On its first cases. Each `yield` of the cases script is one kind of case."""
        kinds = max(case.place for case in self.cases[: self.core]) + 1
        by_kind = defaultdict(list)
        for case, fault in zip(self.cases, faults, strict=False):
            by_kind[case.place % kinds].append(fault is None)
        return Passes(fmean(map(fmean, by_kind.values())), faults.count(None) / len(faults))

    def narrowed(self, span: slice) -> "Suite":
        """Some of its cases, to be judged by the rules that all of them gave."""
        card = structs.replace(self.card, printed=self.counts_printing)
        card = structs.replace(card, arguments=self.counts_arguments)
        cases = self.cases[span]
        return Suite(card, cases, self.expected[span], len(cases), self.lenient_closeness)

    @property
    def lenient_closeness(self) -> Closeness:
        """With any undecided value taken for noise."""
        if self.undecided is None:
            return self.closeness
        largest = max(self.closeness.noise.high, NEAR_ZERO)
        return self.closeness._replace(noise=Noise(0.0, largest, largest))


def floats_of(outcome: Outcome) -> Any:
    return np.array(floats_in(outcome.value) + floats_in(outcome.arguments), float)


def hold_job(card: Card, cases: list[Case], backwards: bool = False, nudge: int = 0) -> Hold:
    pickled = [case.pickled for case in cases]
    return Hold("", 0, _UNPACKING_SECONDS, pickled, card.language == "sql", backwards, nudge)


def inputs_of(card: Card) -> Inputs:
    if card.shape == "query":
        return "tables"
    return "variables" if card.shape == "script" else "arguments"


def solve_job(card: Card, source: str, seed: int, stop: int) -> Solve:
    """Tries a solution on the first `stop` cases."""
    job = Solve(source, seed, card.timeout_seconds, _use_of(card), 0, stop, with_types=card.types)
    job.with_forms = bool(card.script("check"))
    return job


def _use_of(card: Card) -> Use:
    if driver := card.script("driver"):
        return AsModule(driver.source)
    if card.shape == "script":
        is_output_checked = bool(card.script("check")) and not card.results
        return AsScript(list(card.results), is_output_checked)
    return AsQuery() if card.shape == "query" else AsFunction(card.function)
