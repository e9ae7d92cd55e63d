"""Predict-first cards: run the reference, and make a question of what it computed."""

import sys
from fractions import Fraction

from rung.app.questions.choice import ChoiceQuestion, shuffled
from rung.app.questions.comparing import noise
from rung.app.questions.errors import Unreadable
from rung.app.questions.number import NumberQuestion, Real
from rung.app.questions.output import OutputQuestion
from rung.app.questions.question import Question
from rung.app.questions.text import TextQuestion
from rung.app.sandbox.errors import ScriptFailed
from rung.app.sandbox.runner import Runner
from rung.app.sandbox.worker.messages import OTHER_ROUNDINGS, MakeVariant, RunProgram, Variant
from rung.app.sandbox.worker.values import Atom, Value, number_in
from rung.content.model.cards import Card, Choice
from rung.content.parsing.placeholders import fill_code, fill_markdown, placeholders

_MAX_OUTPUT_LINES = 50
_SEEDS_TRIED_FOR_NOISE = 8


def pose_prediction(card: Card, seed: int, runner: Runner) -> Question:
    """The type of the reference's `answer` decides how the question is answered."""
    variant = _variant(card, seed, runner)
    values, answer = variant.values, variant.answer_text
    if answer is None:
        answer = _printed(card, seed, runner, variant)
    wrong_texts = [(message, text) for message, _, text in variant.mistakes]
    if choices := _choices(card, seed, variant):
        question = ChoiceQuestion(card, seed, choices, values=values)
        _mark_choices(question, answer, wrong_texts)
        return question
    is_text = isinstance(variant.answer, str)
    if variant.answer_text is None or (is_text and card.script("shown")):
        return OutputQuestion(card, seed, [answer], wrong_texts, values=values)
    if is_text:
        return TextQuestion(card, seed, [answer], wrong_texts, values=values)
    number = _finite(variant.answer)
    if number is None:
        message = f"`answer` must be a finite number or text, but it is {answer[:80]}"
        raise ScriptFailed(card.line, message)
    wrong = [(text, n) for text, value, _ in variant.mistakes if (n := _finite(value)) is not None]
    if isinstance(number, float) and (found := _as_noise(number, card, seed, runner)):
        return NumberQuestion(card, seed, [0.0], wrong, found.zero, values=values)
    return NumberQuestion(card, seed, [number], wrong, values=values)


def _choices(card: Card, seed: int, variant: Variant) -> list[Choice]:
    texts = [choice.text for choice in card.choices]
    if not texts and isinstance(variant.answer, bool):
        texts = ["True", "False"]
    # Two placeholders can come out the same.
    choices = list(dict.fromkeys(Choice(fill_markdown(text, variant.values)) for text in texts))
    # Where the choices are computed, the right one is always written in the same place.
    should_shuffle = bool(placeholders(texts)) if card.shuffle is None else card.shuffle
    return shuffled(choices, seed) if should_shuffle else choices


def _as_noise(answer: float, card: Card, seed: int, runner: Runner) -> noise.Noise | None:
    """None for a real value. Raises for a tiny one that could be either."""
    reference, tolerance = card.script("reference"), card.tolerance
    is_relative = not tolerance or (tolerance.relative and not tolerance.absolute)
    if not reference or not is_relative or not noise.is_small(answer):
        return None
    # Rounding can also change the script's data, and with it a real answer, though hardly its
    # sign. So only a change of sign will do here, on this seed or on one like it.
    with runner.worker(reference.source, alone=True) as worker:
        for other_seed in range(seed, seed + _SEEDS_TRIED_FOR_NOISE):
            jobs = (
                MakeVariant(reference.source, other_seed, card.timeout_seconds, [], rounding)
                for rounding in (0, *OTHER_ROUNDINGS)
            )
            results = (worker.run(job).result for job in jobs)
            values = [r.answer for r in results if isinstance(r, Variant)]
            small = [v for v in values if isinstance(v, float) and abs(v) < noise.SMALL]
            if small and min(small) < 0 < max(small):
                found = noise.Noise.around(filter(None, small))
                if found.covers(abs(answer)):
                    return found
    if not tolerance and abs(answer) < noise.NEAR_ZERO:
        raise ScriptFailed(card.line, noise.SAY_WHICH.format(value=answer, relative="1%"))
    return None


def _variant(card: Card, seed: int, runner: Runner) -> Variant:
    reference = card.script("reference")
    if not reference:
        return Variant({}, None, None, [])
    fields = placeholders([card.prompt, card.why, *card.hints, *(c.text for c in card.choices)])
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


def _mark_choices(question: ChoiceQuestion, answer: str, wrong: list[tuple[str, str]]) -> None:
    try:
        right = question.position_of(answer)
    except Unreadable as error:
        raise ScriptFailed(question.card.line, f"the answer {error}") from None
    question.choices[right] = Choice(question.choices[right].text, right=True)
    for message, text in wrong:
        try:
            question.mistakes.setdefault(question.position_of(text), message)
        except Unreadable:
            continue


def _finite(value: Value) -> Real | None:
    number = number_in(value)
    if number is None or isinstance(number, complex):
        return None
    if not -sys.float_info.max <= number <= sys.float_info.max:
        return None
    is_decimal = isinstance(value, Atom) and value.kind == "decimal"
    # A Decimal of over 15 digits is a quotient cut short, and nobody could type it exactly.
    if is_decimal and Fraction(repr(float(number))) != number:
        return float(number)
    return number
