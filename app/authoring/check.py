"""`rung check`: a course's test suite, which reruns only what has changed since it passed."""

import os
import platform
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from glob import glob
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import msgspec
from packaging.requirements import Requirement

from rung.app import VERSION
from rung.app.authoring.course_runner import CourseRunner
from rung.app.authoring.text_checks import LIKE_MARKDOWN, text_problems
from rung.app.collection import verification
from rung.app.collection.verification import Record, Verified, cache_path
from rung.app.common.digest import digest
from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.common.parallel import OnProgress
from rung.content.model.cards import Card
from rung.content.model.lesson import Plot, Section
from rung.content.model.problems import Fault, Problem
from rung.content.parsing.course import Course


class Report(NamedTuple):
    """What a check found."""

    cards: int
    problems: list[Problem]
    # The lessons that have no problem.
    verified: Record


class _Task(NamedTuple):
    """A card or a section whose scripts must be run."""

    file: str
    subject: Card | Section
    # A digest of all that decides the result. Line numbers do not, so a move reruns nothing.
    key: str


def check_course(
    course: Course,
    only: str | None,
    course_runner: CourseRunner,
    seeds: int,
    progress: OnProgress,
    further: Callable[[Course], list[Problem]],
) -> Report:
    """`only` is one file to check. `progress` is told how many reruns are done, of how many.

    `further` finds what this layer cannot, such as an exam that is impossible to draw.
    """
    checked = course.only(only)
    problems = checked.problems
    shared = verification.shared_digest(course.root)
    surroundings = digest(VERSION, sys.version, shared, *_installed(), str(seeds))
    tasks = list(_tasks(checked, surroundings))
    passed_path = cache_path(course.root, "passed")
    passed: set[str] = set()
    with suppress(OSError):
        passed = set(passed_path.read_text(errors="replace").split())
    # Texts refer to one another, so they pass or fail together.
    texts_key = digest(surroundings, only or "", *_contents(course))
    if texts_key not in passed:
        found = [*text_problems(course, only), *further(checked)]
        problems += found
        if not found:
            passed.add(texts_key)
    changed = [task for task in tasks if task.key not in passed]
    for task, faults in _run(changed, course_runner, seeds, progress):
        problems += [fault.in_file(task.file) for fault in faults]
        if not faults:
            passed.add(task.key)
    if not only:
        # Forgets whatever is no longer in the course.
        passed &= {texts_key, *(task.key for task in tasks)}
    _save(passed_path, "\n".join(passed).encode())
    problems = sorted(set(problems))
    return Report(sum(1 for _ in checked.cards()), problems, _verified(checked, problems, shared))


def write_stamp(root: Path, report: Report) -> None:
    if not root.is_dir():
        raise RungError("--stamp needs a course folder to write in.")
    path = root / verification.STAMP_FILE
    record = msgspec.json.encode(verification.read_record(path) | report.verified, order="sorted")
    write_whole(path, msgspec.json.format(record) + b"\n")


def _tasks(course: Course, surroundings: str) -> Iterator[_Task]:
    for document in course.documents:
        for card in document.cards:
            if card.scripts:
                yield _Task(document.file, card, digest(surroundings, repr(card.wherever())))
        for section in document.lesson.sections() if document.lesson else ():
            scripts = list(section.scripts)
            for block in section.blocks:
                if isinstance(block, Plot):
                    scripts += [*block.earlier, block.script]
            if scripts:
                sources = repr([script.wherever() for script in scripts])
                yield _Task(document.file, section, digest(surroundings, sources, *section.texts))


def _run(
    tasks: list[_Task], course_runner: CourseRunner, seeds: int, progress: OnProgress
) -> Iterator[tuple[_Task, list[Fault]]]:
    if not tasks:
        return iter(())
    # Keeps the sandbox out of a check in which no script has changed.
    from rung.app.authoring.script_checks import check_card, check_section  # noqa: PLC0415

    # The thread's runner goes unused: a fresh one hides from each task what the last one did.
    def check(task: _Task, _runner: object) -> tuple[_Task, list[Fault]]:
        if isinstance(task.subject, Card):
            return task, check_card(course_runner, task.subject, range(seeds))
        return task, check_section(course_runner, task.subject)

    return course_runner.for_each(tasks, check, progress)


def _contents(course: Course) -> Iterator[str]:
    """Every file's name, since a link may lead to it, and what is in the course files."""
    if course.root.is_file():
        yield verification.lesson_digest(course.root, "", "")
        yield from sorted(os.listdir(course.root.parent))
    for folder, folders, names in os.walk(course.root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            path = os.path.relpath(os.path.join(folder, name), course.root)
            is_text = name.lower().endswith(".md") or LIKE_MARKDOWN.fullmatch(name)
            yield verification.lesson_digest(course.root, path, path) if is_text else path


def _installed() -> list[str]:
    """Every installed library with its version, far quicker than reading their metadata."""
    return sorted(name for folder in sys.path if folder for name in glob("*-info", root_dir=folder))


def _verified(course: Course, problems: list[Problem], shared: str) -> Record:
    lessons = [document.file for document in course.documents if document.lesson]
    if not lessons:
        return {}
    versions = library_versions(course.manifest.requires)
    today = datetime.now().astimezone().date().isoformat()
    faulty = {problem.file for problem in problems}
    verified = {
        file: Verified(verification.lesson_digest(course.root, file, shared), today, versions)
        for file in lessons
        if file not in faulty
    }
    path = cache_path(course.root, "verified")
    kept = {f: run for f, run in verification.read_record(path).items() if f not in lessons}
    _save(path, msgspec.json.encode(kept | verified))
    return verified


def library_versions(requires: tuple[str, ...]) -> dict[str, str]:
    versions = {"Python": platform.python_version()}
    usual = ("numpy", "scipy", "pandas", "scikit-learn", "statsmodels")
    for name in (*usual, *(Requirement(text).name for text in requires)):
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def _save(path: Path, data: bytes) -> None:
    """Writes a cache. If that fails, as in a read-only home, the next check is merely slower."""
    with suppress(RungError):
        write_whole(path, data, durable=False)
