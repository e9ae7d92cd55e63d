"""What running the scripts of a card or a lesson can show to be wrong with it."""

import re
from collections.abc import Iterator, Sequence

from rung.app.authoring.course_runner import CourseRunner
from rung.app.authoring.text_checks import drawing_faults
from rung.app.questions.kinds import pose
from rung.app.questions.question import Question
from rung.app.render.figure.controls import nudged
from rung.app.render.figure.spec import Toggle
from rung.app.sandbox.errors import ScriptFailed
from rung.app.sandbox.notebook import LiveFigure, Notebook
from rung.app.sandbox.runner import Observation, Runner
from rung.content.model.cards import Card
from rung.content.model.lesson import Plot, Section, texts_of
from rung.content.model.problems import Fault
from rung.content.model.scripts import DEFAULT_TIMEOUT_SECONDS
from rung.content.parsing.placeholders import fill_markdown, placeholders

# A learner's machine may be several times slower than the author's.
SLOW_SHARE_OF_TIMEOUT = 0.25
_SEEDS_RUN_TWICE = 2


def check_card(course_runner: CourseRunner, card: Card, seeds: range) -> list[Fault]:
    """Each fault once, with the first seed that shows it."""
    found: dict[tuple[int, str], Fault] = {}
    predictions = []
    with course_runner.sharing_runner() as runner:
        for seed in seeds:
            try:
                question, faults = _check_variant(course_runner, runner, card, seed, seeds)
            except ScriptFailed as failure:
                return [*found.values(), Fault(failure.line, f"{failure} (seed {seed})")]
            for fault in faults:
                without_figures = (fault.line, re.sub(r"[\d.]+", "", fault.message))
                found.setdefault(
                    without_figures, Fault(fault.line, f"{fault.message} (seed {seed})")
                )
            if card.is_prediction:
                predictions.append(question.pieces)
            if not question.varies:
                break
    if any(map(_is_given_away, zip(*predictions, strict=False))):
        return [*found.values(), Fault(card.line, "the prompt gives the answer away")]
    return list(found.values())


def _check_variant(
    course_runner: CourseRunner, runner: Runner, card: Card, seed: int, seeds: range
) -> tuple[Question, list[Fault]]:
    runner.observations.clear()
    question = pose(card, seed, lambda: runner)
    faults = list(_conduct(runner.observations, card.timeout_seconds))
    faults += question.flaws(thorough=seed == seeds[0])
    if seed == seeds[0]:
        faults += _drawing_faults(question)
    if seed in (*seeds[:_SEEDS_RUN_TWICE], seeds[-1]):
        # The last seed is rerun as a learner would meet it: alone in a fresh worker.
        again = pose(card, seed, course_runner.runner if seed == seeds[-1] else lambda: runner)
        if not question.repeats(again):
            faults.append(_unrepeatable(card))
    return question, faults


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
        for step in [1000] if isinstance(control, Toggle) else [-1000, 1000]:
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
    if card.is_filled_in:
        for text in question.filled_texts:
            faults += [Fault(card.line, fault.message) for fault in drawing_faults(text, 0)]
    return faults


def _unrepeatable(card: Card) -> Fault:
    script = card.script("reference") or card.scripts[0]
    return Fault(script.line, "one seed gives two results: draw every random value from rng")


def _conduct(observations: list[Observation], timeout_seconds: float) -> Iterator[Fault]:
    for script, seconds, warnings, own_limit in observations:
        allowed = own_limit or timeout_seconds
        for warning in warnings:
            message = f"the {script.role} script warns: {' '.join(warning.message.split())}"
            yield Fault(script.line + (warning.line or 0), message)
        if seconds > allowed * SLOW_SHARE_OF_TIMEOUT:
            limit = f"{allowed:g} s limit"
            yield Fault(
                script.line, f"the {script.role} script is slow: {seconds:.1f} s of a {limit}"
            )


def _is_given_away(questions: Sequence[Question]) -> bool:
    """From one question's variants."""
    # In one or two variants, a number can match by chance.
    if len(questions) < 3:
        return False
    is_fixed = len({question.solution() for question in questions}) == 1
    return bool(set.intersection(*(each.places_of_the_answer(is_fixed) for each in questions)))
