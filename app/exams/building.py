"""A paper for each student, and the key to them all."""

import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from rung.app.authoring.check import library_versions
from rung.app.authoring.course_runner import CourseRunner
from rung.app.common.errors import RungError
from rung.app.common.files import sync_folder
from rung.app.common.parallel import OnProgress
from rung.app.common.safe_text import safe_file_name
from rung.app.common.words import did_you_mean
from rung.app.exams.drawing import Exam, indexed, read_exam, undrawn
from rung.app.exams.papers import KEY_FILE, Dealt, Key, Paper, Seat, save
from rung.app.exams.roster import Student
from rung.app.questions.given_files import GivenFiles, given_files
from rung.app.questions.kinds import new_seed, pose, way_of
from rung.app.questions.paper import item_for
from rung.app.render.references import links_in
from rung.app.sandbox.errors import ScriptFailed
from rung.app.sandbox.runner import Runner
from rung.content.parsing.course import read_course
from rung.content.parsing.course_files import location_of
from rung.content.parsing.manifest import read_manifest
from rung.content.parsing.spans import without_comments


class Builder:
    """Makes papers, from any thread, and gathers their cards in the key."""

    def __init__(self, exam: Exam, root: Path, files: dict[str, bytes]) -> None:
        self._exam, self._files = exam, files
        self._requires = read_manifest(root).requires
        versions = library_versions(self._requires)
        self.key = Key(
            location_of(root),
            versions,
            {},
            {},
            [],
            list(files),
            build=token_hex(8),
            title=exam.title,
        )

    def paper(self, student: Student, runner: Runner) -> tuple[Paper, Seat]:
        seat = Seat(student, token_hex(12), [])
        items = []
        for (card, file, lesson), points in self._exam.deal(random.Random()):
            with _blaming(file, seed := new_seed()):
                question = pose(card, seed, lambda: runner)
            folder = os.path.dirname(file) if links_in([question.prompt, *card.entries]) else ""
            items.append(item_for(question, points, folder))
            seat.items.append(Dealt(card.id, seed, points, items[-1].fingerprint))
            self.key.cards[card.id], self.key.lessons[card.id] = card, lesson
        paper = Paper(
            build=self.key.build,
            title=self.key.title,
            student=student.id,
            name=student.name,
            token=seat.token,
            minutes=self._exam.plan.minutes,
            instructions=without_comments(self._exam.instructions),
            items=items,
            files=self._files,
            requires=list(self._requires),
        )
        return paper, seat


def build_exam(
    course_runner: CourseRunner,
    exam_id: str,
    students: list[Student],
    out: Path,
    progress: OnProgress,
) -> None:
    """All of the papers or none."""
    if (out / KEY_FILE).exists() or (out / "papers").exists():
        raise RungError(
            f"{out} holds an exam already, and its key must not be lost: use a new folder."
        )
    exam = _find_exam(course_runner.root, exam_id)
    with given_files(course_runner.runner(), exam.plan.files) as given:
        _require_right_files(exam, course_runner, given)
    builder = Builder(exam, course_runner.root, given.files)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".building-") as scratch:
        papers = Path(scratch, "papers")
        for paper, seat in course_runner.for_each(students, builder.paper, progress):
            save(papers / f"{safe_file_name(paper.student)}.paper.json", paper)
            builder.key.seats.append(seat)
        save(out / KEY_FILE, builder.key)
        papers.rename(out / "papers")
    sync_folder(out)


def _find_exam(root: Path, exam_id: str) -> Exam:
    course = read_course(root)
    exams = {d.front_matter.exam: d for d in course.documents if d.front_matter.plan}
    problems = "".join(f"\n{problem}" for problem in course.problems[:5])
    if exam_id not in exams:
        raise RungError(
            f'{root} has no exam "{exam_id}"{did_you_mean(exam_id, exams) or "."}{problems}'
        )
    if problems:
        raise RungError(f"Mend these first, or a card may be missing from the exam:{problems}")
    with indexed(root) as (collection, row):
        exam = read_exam(collection, row, exams[exam_id])
    if left_out := undrawn(exam, exams[exam_id]):
        raise RungError("\n".join(map(str, left_out[:5])))
    return exam


def _require_right_files(exam: Exam, course_runner: CourseRunner, given: GivenFiles) -> None:
    """Students must have all that they need, and nothing that does the work for them."""
    given.require_own_imports()
    drawables = {drawable.card.id: drawable for pool in exam.pools for drawable in pool.cards}
    for card, file, _ in drawables.values():
        given.require_for_card(card, os.path.dirname(file))
        if way_of(card.kind).is_shared:
            with _blaming(file, seed := new_seed()):
                course_runner.pose(card, seed).require_fair(given)


@contextmanager
def _blaming(file: str, seed: int) -> Iterator[None]:
    try:
        yield
    except ScriptFailed as error:
        raise RungError(f"{file}:{error.line}: {error} (seed {seed})") from error
