"""The files of lib/ and data/ that an exam gives its students, who get no others."""

import ast
import os
import posixpath
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.exams.drawing import Drawable
from rung.app.questions.code.exercise import Exercise
from rung.app.render.references import links_in
from rung.app.sandbox.errors import CannotGrade, ScriptFailed
from rung.app.sandbox.worker.libraries import imported_by
from rung.content.model.problems import Fault
from rung.content.parsing.course_files import read_course_file

_DATA_PATH = re.compile(rb"data/[\w./ -]*?\.\w+")
_SHORTEST_TELLING_SOLUTION = 20


def read_files(root: Path, names: Iterable[str]) -> dict[str, bytes]:
    files = {}
    for name in names:
        try:
            if not (root / name).resolve().is_relative_to(root / PurePosixPath(name).parts[0]):
                raise Fault(1, "this is a link out of its folder")
            files[name] = read_course_file(root, root / name)
        except Fault as fault:
            raise RungError(f"The exam lists {name}: {fault.message}.") from None
    return files


@contextmanager
def folder_of(files: dict[str, bytes]) -> Iterator[Path]:
    """A course that has nothing but these files, for students' code to run in."""
    with tempfile.TemporaryDirectory(prefix="rung-") as folder:
        for name, data in files.items():
            write_whole(Path(folder, name), data, durable=False)
        yield Path(folder).resolve()


def require_listed(drawable: Drawable, root: Path, files: dict[str, bytes]) -> None:
    """Refuses a card whose prompt or starter needs a file that students will not have."""
    card, folder = drawable.card, os.path.dirname(drawable.file)
    images = (link for link in links_in([card.prompt]) if link.kind == "image")
    needed = [posixpath.normpath(posixpath.join(folder, unquote(link.target))) for link in images]
    for starter in card.scripts_of("starter"):
        needed += _files_used_by(starter.source.encode() + b"\n" + card.prompt.encode())
    _require(f"The card #{card.id}", needed, root, files)


def require_own_imports_listed(root: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        if name.endswith(".py"):
            _require(name, _modules_imported_by(data), root, files)


def require_inputs_usable(exercise: Exercise, root: Path, files: dict[str, bytes]) -> None:
    """Refuses cases that name a file, or hold an object of a module, that students do not have."""
    suite, owner = exercise.suite, f"The card #{exercise.card.id}"
    for case in suite.cases:
        _require(owner, map(os.fsdecode, _DATA_PATH.findall(case.pickled)), root, files)
    with exercise.learners_runner.worker(alone=True) as worker:
        if failure := worker.hold(suite.hold):
            advice = 'list the module that they need under "files" in the exam'
            raise CannotGrade(f"{owner} has inputs that fail with {failure.message}: {advice}.")


def require_no_solution(exercise: Exercise, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        if _solves(name, data.decode("utf-8-sig", "replace"), exercise):
            raise RungError(
                f"The exam lists {name}, which alone solves #{exercise.card.id}: move the "
                "solution to a file that is not listed."
            )


def _solves(name: str, text: str, exercise: Exercise) -> bool:
    solution = " ".join(exercise.solution.split())
    if len(solution) >= _SHORTEST_TELLING_SOLUTION and solution in " ".join(text.split()):
        return True
    for answer in _answers_made_of(name, text, exercise.card.function):
        # An answer that the author has yet to rule on is no solution.
        with suppress(ScriptFailed):
            if (
                exercise.attempt(answer, example_only=True).passed
                and exercise.submit(answer).correct
            ):
                return True
    return False


def _answers_made_of(name: str, text: str, function: str) -> list[str]:
    """Answers that only pass on what the file has. `function` is empty for a SQL card."""
    if name.endswith(".sql") and not function:
        return text.split(";")
    try:
        nodes = ast.parse(text).body if name.endswith(".py") else []
    except (SyntaxError, ValueError, RecursionError):
        return []
    if not function:
        constants = (part for node in nodes for part in ast.walk(node))
        strings = [c.value for c in constants if isinstance(c, ast.Constant)]
        return [s for s in strings if isinstance(s, str) and "select" in s.lower()]
    module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    loading = f"import {module[4:]} as given" if name.startswith("lib/") else ""
    return [
        f"{loading}\n{function} = given.{defined}" if loading else f"{text}\n{function} = {defined}"
        for node in nodes
        for defined in _names_defined_by(node)
    ]


def _names_defined_by(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name):
            return [name]
        case ast.Assign(targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
        case ast.ClassDef(name, body=members):
            return [f"{name}.{inner}" for member in members for inner in _names_defined_by(member)]
    return []


def _files_used_by(source: bytes) -> list[str]:
    return [*_modules_imported_by(source), *map(os.fsdecode, _DATA_PATH.findall(source))]


def _modules_imported_by(source: bytes) -> list[str]:
    modules = imported_by(source.decode(errors="replace"))
    return [f"lib/{module.replace('.', '/')}.py" for module in sorted(modules)]


def _require(owner: str, needed: Iterable[str], root: Path, files: dict[str, bytes]) -> None:
    for name in needed:
        if name not in files and (root / name).is_file():
            raise CannotGrade(f'{owner} needs {name}: list it under "files" in the exam.')
