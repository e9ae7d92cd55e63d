"""The files of lib/ and data/ that an exam gives its students, who get no others."""

import os
import posixpath
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.render.references import links_in
from rung.app.sandbox.errors import CannotGrade
from rung.app.sandbox.runner import Runner
from rung.app.sandbox.worker.libraries import imported_by
from rung.content.model.cards import Card
from rung.content.model.problems import Fault
from rung.content.parsing.course_files import read_course_file

_DATA_PATH = re.compile(rb"data/[\w./ -]*?\.\w+")


class GivenFiles(NamedTuple):
    """An exam's listed files, and a runner for students' code that has only those."""

    course: Path
    # By their names in the course.
    files: dict[str, bytes]
    runner: Runner

    def require(self, owner: str, needed: Iterable[str]) -> None:
        """Refuses a file that the course has and the exam does not list."""
        for name in needed:
            if name not in self.files and (self.course / name).is_file():
                raise CannotGrade(f'{owner} needs {name}: list it under "files" in the exam.')

    def require_for_card(self, card: Card, folder: str) -> None:
        """Whatever its prompt, entries and starter name. `folder` is where the card's file is."""
        images = (link for link in links_in([card.prompt, *card.entries]) if link.kind == "image")
        needed = [posixpath.normpath(posixpath.join(folder, unquote(i.target))) for i in images]
        for starter in card.scripts_of("starter"):
            shown = f"{starter.source}\n{card.prompt}".encode()
            needed += _modules_in(shown) + data_paths_in(shown)
        self.require(f"The card #{card.id}", needed)

    def require_own_imports(self) -> None:
        for name, data in self.files.items():
            if name.endswith(".py"):
                self.require(name, _modules_in(data))


@contextmanager
def given_files(runner: Runner, names: Iterable[str]) -> Iterator[GivenFiles]:
    """Copies these files of the runner's course into a folder that has nothing else."""
    files = {name: _read(runner.course, name) for name in names}
    with tempfile.TemporaryDirectory(prefix="rung-") as folder:
        for name, data in files.items():
            write_whole(Path(folder, name), data, durable=False)
        yield GivenFiles(runner.course, files, runner.for_course(Path(folder).resolve()))


def data_paths_in(source: bytes) -> list[str]:
    return [os.fsdecode(path) for path in _DATA_PATH.findall(source)]


def _modules_in(source: bytes) -> list[str]:
    modules = imported_by(source.decode(errors="replace"))
    return [f"lib/{module.replace('.', '/')}.py" for module in sorted(modules)]


def _read(course: Path, name: str) -> bytes:
    try:
        if not (course / name).resolve().is_relative_to(course / PurePosixPath(name).parts[0]):
            raise Fault(1, "this is a link out of its folder")
        return read_course_file(course, course / name)
    except Fault as fault:
        raise RungError(f"The exam lists {name}: {fault.message}.") from None
