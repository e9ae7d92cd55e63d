"""`rung check --mutants`: the changes to a reference that its cases let through."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rung.app.authoring.course_runner import CourseRunner
from rung.app.authoring.mutations import Mutant, python_mutants, sql_mutants
from rung.app.common.parallel import OnProgress
from rung.app.questions.code.question import pose_code
from rung.app.sandbox.errors import ScriptFailed
from rung.app.sandbox.runner import Runner
from rung.content.model.cards import Card
from rung.content.parsing.course import Course

MAX_MUTANTS_OF_A_CARD = 100
# Many mutants loop for ever. One is stopped once it is this much slower than the reference.
_SLOWER_BY = 10
_LEAST_SECONDS = 0.5


class Survivor(NamedTuple):
    """A changed reference that would be marked right."""

    file: str
    id: str
    line: int
    change: str


def survivors_in(
    course: Course, course_runner: CourseRunner, progress: OnProgress
) -> list[Survivor]:
    exercises = [(file, card) for file, card in course.cards() if card.language]

    def search(job: tuple[str, Card], runner: Runner) -> list[Survivor]:
        # A card whose own scripts fail is among the check's problems.
        with suppress(ScriptFailed):
            return list(_survivors_of(*job, runner))
        return []

    return [each for found in course_runner.for_each(exercises, search, progress) for each in found]


def _survivors_of(file: str, card: Card, runner: Runner) -> Iterator[Survivor]:
    exercise = pose_code(card, 0, runner).exercise
    if not exercise.accepts(exercise.solution):
        return
    seconds = _SLOWER_BY * sum(observation.seconds for observation in runner.observations)
    exercise.limit_seconds = min(exercise.limit_seconds, max(seconds, _LEAST_SECONDS))
    first_line = card.scripts_of("reference")[0].line
    for mutant in _mutants_of(card, exercise.solution):
        if exercise.accepts(mutant.source):
            yield Survivor(file, card.id, first_line + mutant.line, mutant.change)


def _mutants_of(card: Card, source: str) -> list[Mutant]:
    """From all over a long reference, if there are too many."""
    found = sql_mutants(source) if card.language == "sql" else python_mutants(source, card.types)
    mutants = sorted(found, key=lambda mutant: mutant.line)
    count = min(len(mutants), MAX_MUTANTS_OF_A_CARD)
    return [mutants[step * len(mutants) // count] for step in range(count)]
