"""Predict-first cards: run the reference, and make a question of what it computed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

from rung.app.questions.choice import ChoiceQuestion, SeveralChoicesQuestion, shuffled
from rung.app.questions.comparing import noise
from rung.app.questions.computed import entry_in, finite_number, matrix_in
from rung.app.questions.entries import find_entry
from rung.app.questions.errors import Unreadable
from rung.app.questions.formula import FormulaQuestion, SampledFormula
from rung.app.questions.matrix import MatrixQuestion, SetQuestion
from rung.app.questions.number import NumberQuestion, Real
from rung.app.questions.output import OutputQuestion
from rung.app.questions.parts import MAX_PARTS, PartsQuestion, TruthQuestion
from rung.app.questions.question import Question
from rung.app.questions.text import TextQuestion
from rung.app.questions.typed import TypedQuestion
from rung.app.questions.typed_numbers import MAX_ENTRIES
from rung.app.sandbox.errors import ScriptFailed
from rung.app.sandbox.runner import Runner
from rung.app.sandbox.worker.messages import OTHER_ROUNDINGS, Computed, Variant
from rung.app.sandbox.worker.requests import MakeVariant, RunProgram
from rung.app.sandbox.worker.revive import revive
from rung.app.sandbox.worker.values import Atom, Items, Pairs
from rung.content.model.cards import Card, Choice
from rung.content.parsing.placeholders import fill_code, fill_markdown, placeholders

_MAX_OUTPUT_LINES = 50
_SEEDS_TRIED_FOR_NOISE = 8

# The author's message for each known wrong answer.
Mistakes = Sequence[tuple[str, Computed]]


def pose_prediction(card: Card, seed: int, runner: Runner) -> Question:
    """The type of the reference's `answer` decides how the question is answered."""
    variant = variant_of(card, seed, runner)
    prediction, answer = _Prediction(card, seed, runner, variant.values), variant.answer
    if answer is None:
        printed = _printed(card, seed, runner, variant)
        answer = Computed(printed, printed)
    if card.choices or isinstance(answer.value, bool):
        return prediction.choice(answer, variant.mistakes)
    if isinstance(answer.value, Pairs):
        return prediction.parts(answer, variant.mistakes)
    if isinstance(answer.value, str) and card.script("shown") and not card.symbols:
        wrong = [(message, mistake.text) for message, mistake in variant.mistakes]
        return OutputQuestion(card, seed, [answer.text], wrong, values=variant.values)
    return prediction.typed(answer, variant.mistakes)


@dataclass
class _Prediction:
    """One run of a card's reference, from which each type of question can be made."""

    card: Card
    seed: int
    runner: Runner
    values: dict[str, str]

    def choice(self, answer: Computed, mistakes: Mistakes) -> ChoiceQuestion:
        texts = [choice.text for choice in self.card.choices] or ["True", "False"]
        # Two placeholders can come out the same.
        choices = list(dict.fromkeys(Choice(fill_markdown(text, self.values)) for text in texts))
        # Where the choices are computed, the right one is always written in the same place.
        if self.card.shuffle or (self.card.shuffle is None and placeholders(texts)):
            choices = shuffled(choices, self.seed)
        entries = [choice.text for choice in choices]
        try:
            right, is_several = self._named_choices(answer, entries)
        except Unreadable as error:
            raise self._failure(f"the answer {error}") from None
        if not right:
            raise self._failure('`answer` names no choice: add one such as "None of these"')
        marked = [Choice(text, at in right) for at, text in enumerate(entries)]
        kind = SeveralChoicesQuestion if is_several else ChoiceQuestion
        question = kind(self.card, self.seed, marked, values=self.values)
        for message, mistake in mistakes:
            with suppress(Unreadable):
                question.add_mistake(message, *self._named_choices(mistake, entries))
        return question

    def _named_choices(self, computed: Computed, entries: list[str]) -> tuple[set[int], bool]:
        """Their positions, and whether it is a list of them. A list may itself be one choice."""
        try:
            return {self._named_choice(computed, entries)}, False
        except Unreadable:
            if isinstance(computed.value, Pairs):
                raise self._failure('parts are typed, so the card takes no "Choices:"') from None
            if computed.items is None:
                raise
        return {self._named_choice(item, entries) for _, item in computed.items}, True

    def _named_choice(self, computed: Computed, entries: list[str]) -> int:
        """The one with this text, or else the one that shows this value, as `{{ x:.2f }} m` may."""
        try:
            return find_entry(computed.text, entries, "choices")
        except Unreadable:
            showing = {
                fill_markdown(choice.text, self.values)
                for choice in self.card.choices
                if len(fields := placeholders([choice.text])) == 1
                and _as_field(computed, fields[0]) == self.values[fields[0]]
            }
            if len(showing) != 1:
                raise
            return entries.index(showing.pop())

    def parts(self, answer: Computed, mistakes: Mistakes) -> PartsQuestion:
        labels = {" ".join(label.split()): label for label, _ in answer.items or ()}
        if (
            not 0 < len(labels) <= MAX_PARTS
            or "" in labels
            or len(labels) < len(answer.items or ())
        ):
            raise self._failure(
                f"`answer` must have 1 to {MAX_PARTS} parts, each with its own name"
            )
        parts = {}
        for shown, label in labels.items():
            wrong = [(message, part) for message, m in mistakes if (part := m.part(label))]
            parts[shown] = self.typed(dict(answer.items or ())[label], wrong, label)
        return PartsQuestion(self.card, self.seed, parts, values=self.values)

    def typed(
        self, answer: Computed, mistakes: Mistakes, label: str | None = None
    ) -> TypedQuestion[Any]:
        """For the whole answer, or for its part with this label."""
        name = "`answer`" if label is None else f'the part "{label}" of `answer`'
        kind, read = self._way_of_typing(answer, is_part=label is not None)
        try:
            right = read(answer)
        except Unreadable as error:
            raise self._failure(f'{name} is "{answer.text[:80]}". {error}') from None
        if right is None:
            wanted = "a finite number or text"
            if issubclass(kind, MatrixQuestion):
                wanted = f"1 to {MAX_ENTRIES} finite numbers, in rows of one length"
            raise self._failure(f"{name} must be {wanted}, but it is {answer.text[:80]}")
        question = kind(self.card, self.seed, [right], values=self.values)
        for message, mistake in mistakes:
            with suppress(Unreadable):
                if (wrong := read(mistake)) is not None:
                    question.mistakes.append((message, wrong))
        self._take_noise_as_zero(question, label)
        return question

    def _way_of_typing(
        self, answer: Computed, is_part: bool
    ) -> tuple[type[TypedQuestion[Any]], Callable[[Computed], object]]:
        """The type of question, and what gives its answer, or None for a value that is unfit."""
        is_text = isinstance(answer.value, str)
        if isinstance(answer.value, bool):
            return TruthQuestion, lambda each: each.value if isinstance(each.value, bool) else None
        if self.card.symbols and (is_text or not is_part):
            return FormulaQuestion, self._formula
        if is_text:
            return TextQuestion, lambda each: each.text
        if answer.items is None:
            return NumberQuestion, lambda each: finite_number(each.value)
        is_set = isinstance(answer.value, Items) and answer.value.kind == "set"
        is_flat = all(item.items is None for _, item in answer.items)
        return SetQuestion if is_set and is_flat else MatrixQuestion, matrix_in

    def _formula(self, computed: Computed) -> SampledFormula:
        return SampledFormula.of(computed.text, self.card.symbols, self.seed)

    def _take_noise_as_zero(self, question: TypedQuestion[Any], label: str | None) -> None:
        [answer] = question.answers
        if isinstance(question, NumberQuestion) and (found := self._as_noise(answer, label, 0)):
            question.answers, question.zero = [0.0], found.zero
        elif isinstance(question, MatrixQuestion):
            entries = list(chain(*answer))
            largest = max(entries, key=abs)
            if self._as_noise(largest, label, entries.index(largest)):
                question.answers = [[[0.0] * len(row) for row in answer]]

    def _as_noise(self, answer: Real, label: str | None, entry: int) -> noise.Noise | None:
        """None for a real value. Raises for a tiny one that could be either."""
        card = self.card
        reference, tolerance = card.script("reference"), card.tolerance
        is_relative = not tolerance or (tolerance.relative and not tolerance.absolute)
        if not (reference and is_relative and isinstance(answer, float) and noise.is_small(answer)):
            return None
        # Rounding can also change the script's data, and with it a real answer, though hardly its
        # sign. So only a change of sign will do here, on this seed or on one like it.
        with self.runner.worker(reference.source, alone=True) as worker:
            for other_seed in range(self.seed, self.seed + _SEEDS_TRIED_FOR_NOISE):
                jobs = (
                    MakeVariant(reference.source, other_seed, card.timeout_seconds, [], rounding)
                    for rounding in (0, *OTHER_ROUNDINGS)
                )
                results = (worker.run(job).result for job in jobs)
                values = [
                    entry_in(r.answer, label, entry) for r in results if isinstance(r, Variant)
                ]
                small = [v for v in values if isinstance(v, float) and abs(v) < noise.SMALL]
                if small and min(small) < 0 < max(small):
                    found = noise.Noise.around(filter(None, small))
                    if found.covers(abs(answer)):
                        return found
        if not tolerance and abs(answer) < noise.NEAR_ZERO:
            raise self._failure(noise.SAY_WHICH.format(value=answer, relative="1%"))
        return None

    def _failure(self, message: str) -> ScriptFailed:
        return ScriptFailed(self.card.line, message)


def variant_of(card: Card, seed: int, runner: Runner) -> Variant:
    """Runs the card's reference, if it has one."""
    reference = card.script("reference")
    if not reference:
        return Variant({})
    choices = (choice.text for choice in card.choices)
    fields = placeholders([card.prompt, card.answer or "", card.why, *card.hints, *choices])
    with runner.worker(reference.source) as worker:
        job = MakeVariant(reference.source, seed, card.timeout_seconds, fields)
        variant = runner.run_script(worker, reference, job).result
    if not isinstance(variant, Variant) or variant.values.keys() != set(fields):
        raise ScriptFailed(reference.line, "the reference script gave no result")
    return variant


def _printed(card: Card, seed: int, runner: Runner, variant: Variant) -> str:
    shown = card.script("shown")
    if not shown:
        raise ScriptFailed(card.line, "the reference script sets no `answer`")
    source = fill_code(shown.source, variant.values)
    with runner.worker(source) as worker:
        job = RunProgram(source, seed, card.timeout_seconds)
        printed = runner.run_script(worker, shown, job).printed
    if not printed.strip() or printed.count("\n") > _MAX_OUTPUT_LINES:
        message = f"the shown script must print between 1 and {_MAX_OUTPUT_LINES} lines"
        raise ScriptFailed(shown.line, message)
    return printed


def _as_field(computed: Computed, field: str) -> str:
    """The value as this placeholder would show it."""
    number, spec = finite_number(computed.value), field.partition(":")[2]
    if number is not None and spec:
        with suppress(ValueError):
            return format(number if isinstance(number, int) else float(number), spec)
    if isinstance(computed.value, Atom) and computed.value.kind == "time" and spec:
        with suppress(ValueError):
            return format(revive(computed.value), spec)
    return computed.text
