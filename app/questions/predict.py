"""Predict-first cards: run the reference, and make a question of what it computed."""

import sys
from fractions import Fraction
from typing import Any

from rung.app.questions import noise
from rung.app.questions.errors import Unreadable
from rung.app.questions.questions import (
    ChoiceQuestion,
    NumberQuestion,
    OutputQuestion,
    Question,
    TextQuestion,
)
from rung.app.questions.shuffling import shuffled
from rung.app.sandbox.errors import ScriptFailed
from rung.app.sandbox.runner import Runner
from rung.app.sandbox.worker.messages import OTHER_ROUNDINGS, MakeVariant, RunProgram, Variant
from rung.app.sandbox.worker.values import Atom, Value, number_in
from rung.content.model.cards import Card, Choice
from rung.content.parsing.placeholders import fill_code, fill_markdown, placeholders

_MAX_OUTPUT_LINES = 50
_SEEDS_TRIED_FOR_NOISE = 8


def pose_prediction(card: Card, seed: int, runner: Runner) -> Question:
    variant = _variant(card, seed, runner)

    def filled(markdown: str) -> str:
        return fill_markdown(markdown, variant.values)

    common: dict[str, Any] = {
        "card": card,
        "seed": seed,
        "prompt": filled(card.prompt),
        "hints": tuple(map(filled, card.hints)),
        "why": filled(card.why),
    }
    answer = variant.answer_text
    if answer is None:
        answer = _printed(card, seed, runner, variant)
    wrong_texts = [(message, text) for message, _, text in variant.mistakes]
    choices = card.choices
    if not choices and isinstance(variant.answer, bool):
        choices = (Choice("True"), Choice("False"))
    if choices:
        # Two placeholders can come out the same.
        choices_shown = list(dict.fromkeys(Choice(filled(choice.text)) for choice in choices))
        # Where the choices are computed, the right one is always written in the same place.
        are_computed = bool(placeholders(choice.text for choice in choices))
        if are_computed if card.shuffle is None else card.shuffle:
            choices_shown = shuffled(choices_shown, seed)
        question = ChoiceQuestion(choices=choices_shown, **common)
        _mark_choices(question, answer, wrong_texts)
        return question
    if variant.answer_text is None or (card.script("shown") and isinstance(variant.answer, str)):
        return OutputQuestion(answers=[answer], mistakes=wrong_texts, **common)
    if isinstance(variant.answer, str):
        return TextQuestion(answers=[answer], mistakes=wrong_texts, **common)
    number = _finite(variant.answer)
    if number is None:
        message = f"`answer` must be a finite number or text, but it is {answer[:80]}"
        raise ScriptFailed(card.line, message)
    wrong = [(text, n) for text, value, _ in variant.mistakes if (n := _finite(value)) is not None]
    if isinstance(number, float) and (found := _as_noise(number, card, seed, runner)):
        return NumberQuestion(answers=[0.0], mistakes=wrong, zero=found.zero, **common)
    return NumberQuestion(answers=[number], mistakes=wrong, **common)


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


def _finite(value: Value) -> int | float | Fraction | None:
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
