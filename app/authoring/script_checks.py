"""What running the scripts of a card or a lesson can show to be wrong with it."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rung.app.authoring.course_runner import CourseRunner
from rung.app.authoring.text_checks import drawing_faults
from rung.app.questions.code.exercise import Exercise
from rung.app.questions.code.judge import undecided_error
from rung.app.questions.errors import Unreadable
from rung.app.questions.pose import pose
from rung.app.questions.questions import (
    ChoiceQuestion,
    CodeQuestion,
    NumberQuestion,
    Question,
    TextQuestion,
    TypedQuestion,
)
from rung.app.render.figure.controls import nudged
from rung.app.render.figure.spec import Toggle
from rung.app.sandbox.errors import ScriptFailed
from rung.app.sandbox.notebook import LiveFigure, Notebook
from rung.app.sandbox.runner import Observation
from rung.content.model.cards import Card
from rung.content.model.lesson import Plot, Section, texts_of
from rung.content.model.problems import Fault
from rung.content.model.scripts import DEFAULT_TIMEOUT_SECONDS
from rung.content.parsing.placeholders import fill_markdown, placeholders

# A learner's machine may be several times slower than the author's.
SLOW_SHARE_OF_TIMEOUT = 0.25
_SEEDS_RUN_TWICE = 2
_NUMBER = re.compile(r"(?<![\w.])[-−]?\d*\.?\d+(?:e-?\d+)?")


def check_card(course_runner: CourseRunner, card: Card, seeds: range) -> list[Fault]:
    """Each fault once, with the first seed that shows it."""
    found: dict[tuple[int, str], Fault] = {}
    questions = []
    with course_runner.sharing_runner() as runner:
        for seed in seeds:
            runner.observations.clear()
            try:
                questions.append(question := pose(card, seed, lambda: runner))
                faults = list(_conduct(runner.observations, card.timeout_seconds))
                faults += _faults_of(question, first=seed == seeds[0])
                faults += _drawing_faults(question) if seed == seeds[0] else []
                # The last seed is rerun as a learner would meet it: alone in a fresh worker.
                if seed in (*seeds[:_SEEDS_RUN_TWICE], seeds[-1]):
                    again = pose(
                        card, seed, course_runner.runner if seed == seeds[-1] else lambda: runner
                    )
                    faults += [_unrepeatable(card)] * (not _repeats(question, again))
            except ScriptFailed as failure:
                return [*found.values(), Fault(failure.line, f"{failure} (seed {seed})")]
            for fault in faults:
                kind = (fault.line, re.sub(r"[\d.]+", "", fault.message))
                found.setdefault(kind, Fault(fault.line, f"{fault.message} (seed {seed})"))
            if card.kind == "code":
                questions.clear()
    if card.kind == "predict" and _is_given_away(questions):
        return [*found.values(), Fault(card.line, "the prompt gives the answer away")]
    return list(found.values())


def check_section(course_runner: CourseRunner, section: Section) -> list[Fault]:
    """Runs its listings and figures, and moves each control to its ends."""
    runner = course_runner.runner()
    faults: list[Fault] = []
    try:
        values = Notebook(runner, section.scripts).values(placeholders(section.texts), section.line)
        for block in section.blocks:
            for text in (text for text in texts_of([block]) if placeholders([text])):
                faults += drawing_faults(fill_markdown(text, values), block.line)
            if isinstance(block, Plot):
                with course_runner.sharing_runner() as shared:
                    faults += _extremes(LiveFigure(Notebook(shared, block.earlier), block.script))
                    runner.observations += shared.observations
    except ScriptFailed as failure:
        faults.append(Fault(_line_of(failure, section), str(failure)))
    return faults + list(_conduct(runner.observations, DEFAULT_TIMEOUT_SECONDS))


def _line_of(failure: ScriptFailed, section: Section) -> int:
    """An error in a placeholder quotes it, which shows where it stands."""
    if quoted := re.search(r"\{\{ .*? \}\}", str(failure)):
        for block in section.blocks:
            for before, found, _ in (text.partition(quoted[0]) for text in texts_of([block])):
                if found:
                    return block.line + before.count("\n")
    return failure.line


def _extremes(live: LiveFigure) -> Iterator[Fault]:
    for control in live.figure.controls:
        for step in (-1000, 1000)[isinstance(control, Toggle) :]:
            setting = nudged(control, step, step)
            live.wake()
            try:
                live.redraw({control.label: setting})
            except ScriptFailed as failure:
                yield Fault(failure.line, f'{failure} (with "{control.label}" at {setting})')
                return
    live.rest()


def _drawing_faults(question: Question) -> list[Fault]:
    card = question.card
    faults = [fault for live in question.figures for fault in _extremes(live)]
    if card.kind == "predict":
        choices = [c.text for c in question.choices] if isinstance(question, ChoiceQuestion) else []
        for text in (question.prompt, question.why, *question.hints, *choices):
            faults += [Fault(card.line, fault.message) for fault in drawing_faults(text, 0)]
    return faults


def _unrepeatable(card: Card) -> Fault:
    script = card.script("reference") or card.scripts[0]
    return Fault(script.line, "one seed gives two results: draw every random value from rng")


def _conduct(observations: list[Observation], timeout_seconds: float) -> Iterator[Fault]:
    for script, seconds, warnings in observations:
        for warning in warnings:
            message = f"the {script.role} script warns: {' '.join(warning.message.split())}"
            yield Fault(script.line + (warning.line or 0), message)
        if seconds > timeout_seconds * SLOW_SHARE_OF_TIMEOUT:
            limit = f"{timeout_seconds:g} s limit"
            yield Fault(
                script.line, f"the {script.role} script is slow: {seconds:.1f} s of a {limit}"
            )


def _faults_of(question: Question, first: bool) -> Iterator[Fault]:
    if not isinstance(question, CodeQuestion):
        return
    exercise, card = question.exercise, question.card
    # A learner meets the further cases too, so those have the last word on any weakness.
    if first or any(_weaknesses(exercise)):
        exercise.widen()
        yield from _weaknesses(exercise)
    for warning in exercise.suite.warnings:
        yield Fault(warning.line, f"on a rare case, which is left out, {warning}")
    if exercise.suite.undecided is not None:
        yield Fault((error := undecided_error(exercise.suite)).line, str(error))
    reference, starter = card.script("reference"), card.script("starter")
    if reference and card.ordered and not exercise.attempt(reference.source, backwards=True).passed:
        yield Fault(
            reference.line, "rows tie in this order, so a right answer may sort them otherwise"
        )
    if first and starter and exercise.attempt(starter.source).passed:
        yield Fault(starter.line, "the starter already passes")


def _weaknesses(exercise: Exercise) -> Iterator[Fault]:
    suite = exercise.suite
    judge = exercise.judge(suite)
    if not any(judge.faults([suite.expected[0]] * len(suite.expected))):
        cases = exercise.card.script("cases")
        assert cases
        yield Fault(cases.line, "the cases are so weak that a constant passes")
    for script, outcomes in exercise.mistakes():
        stopped = [outcome.failure for outcome in outcomes if outcome.is_fatal]
        if not any(judge.faults(outcomes)):
            yield Fault(script.line, "the cases cannot tell this mistake from the reference")
        elif stopped and stopped[0]:
            yield Fault(
                script.line, f"this mistake can never match an answer: {stopped[0].message}"
            )


def _repeats(question: Question, again: Question) -> bool:
    if isinstance(question, CodeQuestion) and isinstance(again, CodeQuestion):
        return _same_exercise(question.exercise, again.exercise)
    if isinstance(question, NumberQuestion) and isinstance(again, NumberQuestion):
        # Summing in another order may move the last digits.
        close = math.isclose(question.answers[0], again.answers[0], abs_tol=1e-9)
        return close and question.prompt == again.prompt
    return (question.prompt, _answer(question)) == (again.prompt, _answer(again))


def _same_exercise(one: Exercise, other: Exercise) -> bool:
    """As far as their core cases go, since only one of them may have the further ones."""
    core = one.suite.core
    ours, theirs = (exercise.suite.cases[0] for exercise in (one, other))
    if (ours.arguments, ours.tables, core) != (theirs.arguments, theirs.tables, other.suite.core):
        return False
    # Two runs may differ in the last digits, and so in all of a value that is only noise.
    judge = other.judge(replace(other.suite, closeness=other.suite.lenient_closeness))
    return judge.same_results(one.suite.expected[:core], other.suite.expected[:core])


def _answer(question: Question) -> Any:
    if isinstance(question, ChoiceQuestion):
        return question.choices
    return question.answers if isinstance(question, TypedQuestion) else None


def _is_given_away(questions: list[Question]) -> bool:
    # In one or two variants, a number can match by chance.
    if len(questions) < 3:
        return False
    first = questions[0]
    varies = any(_answer(question) != _answer(first) for question in questions)
    # A fixed 0 or 2 can stand in a prompt for reasons of its own.
    if (
        not varies
        and isinstance(first, NumberQuestion)
        and len(first.written(first.answers[0])) < 2
    ):
        return False
    return bool(set.intersection(*map(_places_of_the_answer, questions)))


def _places_of_the_answer(question: Question) -> set[int]:
    """Which of the prompt's numbers, or words, would be accepted as the answer."""
    if not isinstance(question, NumberQuestion | TextQuestion):
        return set()
    pattern = _NUMBER if isinstance(question, NumberQuestion) else re.compile(r"\w{4,}")
    places = set()
    for place, text in enumerate(pattern.findall(question.prompt)):
        try:
            if question.grade(text).correct:
                places.add(place)
        except Unreadable:
            continue
    return places
