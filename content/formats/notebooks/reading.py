"""Reads a notebook, or a folder of them, as one deck."""

import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable, safe_file_name
from rung.content.formats.notebooks import nbgrader, otter
from rung.content.formats.notebooks.beside import Beside, Bundle
from rung.content.formats.notebooks.cards import Cards
from rung.content.formats.notebooks.ipynb import Notebook, read_notebook
from rung.content.formats.notebooks.lessons import LessonWriter
from rung.content.formats.notebooks.prose import Prose
from rung.content.formats.notebooks.questions import Question
from rung.content.formats.notes import Deck, Skipped, WrittenCard

MAX_NOTEBOOKS = 1000

# Beside its source/, an nbgrader course has students' copies in these.
_COPIES = ("release", "submitted", "autograded", "feedback")
_STUDENT_VERSION = (
    "it is a student's version, which lacks the solutions and hidden tests. "
    "Import the teacher's: nbgrader's source, or otter's master notebook."
)
_NO_POINTS = (
    "Any points, and otter's success and failure messages, are left out: a review is a pass or a "
    "miss, and Rung explains a failure itself."
)


def holds_notebooks(path: Path) -> bool:
    return any(_notebooks_in(path))


def read_notebooks(path: Path) -> Deck:
    is_folder = path.is_dir()
    root = path.resolve() if is_folder else path.parent.resolve()
    files = list(islice(_notebooks_in(root if is_folder else root / path.name), MAX_NOTEBOOKS + 1))
    if len(files) > MAX_NOTEBOOKS:
        raise RungError(f"{path} is over the limit of {MAX_NOTEBOOKS:,} notebooks.")
    reader = _Reader(root)
    for file in files:
        try:
            reader.read(file)
        except (RungError, OSError) as error:
            if not is_folder:
                raise RungError(f"Cannot import {path}: {str(error).rstrip('.')}.") from error
            reader.skipped.append(Skipped(_name_of(file, root), str(error)))
    return Deck(
        entries=reader.cards,
        size=len(reader.cards),
        skipped=reader.skipped,
        remarks=[_NO_POINTS] if reader.cards else [],
        files=reader.bundle.files,
        requires=tuple(sorted(reader.bundle.requires)),
    )


class _Reader:
    """What has come of the notebooks so far."""

    def __init__(self, root: Path) -> None:
        self.bundle = Bundle(root)
        self.cards: list[WrittenCard] = []
        self.skipped: list[Skipped] = []
        self._ids: set[str] = set()

    def read(self, file: Path) -> None:
        notebook, name = read_notebook(file), _name_of(file, self.bundle.root)
        if not notebook.cells:
            raise RungError("it is empty")
        if nbgrader.is_student_version(notebook.cells) or otter.is_student_version(notebook.cells):
            raise RungError(_STUDENT_VERSION)
        read = otter.read_otter if otter.is_marked(notebook.cells) else nbgrader.read_nbgrader
        notebook.cells, questions = read(notebook.cells)
        beside = Beside(self.bundle, file.parent)
        prose = Prose(beside)
        stem = self._unused(_slug(name[: -len(".ipynb")]) or "notebook")
        if questions:
            self._add_cards(Cards(notebook, questions, beside, prose), questions, name, stem)
        else:
            self._add_lesson(LessonWriter(notebook, beside, prose), notebook, name, stem)
        for cell, picture in prose.lost_pictures:
            reason = "it is not a PNG, JPEG, GIF or WebP in the folder that is imported"
            where = f"the picture {printable(picture)} in {name}, cell {cell}"
            self.skipped.append(Skipped(where, reason))

    def _add_cards(self, cards: Cards, questions: list[Question], name: str, stem: str) -> None:
        for number, question in enumerate(questions, 1):
            own = _slug(question.name) or f"q{number}"
            where, identity = f"{name}, {own}", self._unused(f"{stem}-{own}")
            try:
                text = cards.write(question, identity)
            except RungError as error:
                self.skipped.append(Skipped(where, str(error)))
                continue
            self.cards.append(WrittenCard(identity, where, stem.replace("-", " "), text))
            self.skipped += [Skipped(f"{part} of {where}", why) for part, why in cards.losses]

    def _add_lesson(self, writer: LessonWriter, notebook: Notebook, name: str, stem: str) -> None:
        text = writer.write(stem, Path(name).stem)
        self.bundle.files[_lesson_file(stem)] = text.encode()
        if notebook.language != "python":
            reason = f"it is in {notebook.language}, and Rung runs Python. It is only shown."
            self.skipped.append(Skipped(f"running the code of {name}", reason))
        for problem, cells in writer.not_run.items():
            numbers = ", ".join(map(str, cells))
            where = f"running {name}, {'cells' if len(cells) > 1 else 'cell'} {numbers}"
            self.skipped.append(Skipped(where, f"the code {problem}. It is only shown."))

    def _unused(self, identity: str) -> str:
        found, times = identity, 1
        while found in self._ids:
            times += 1
            found = f"{identity}-again{times}"
        self._ids.add(found)
        return found


def _notebooks_in(path: Path) -> Iterator[Path]:
    """In the order of their paths. Links and hidden folders, such as checkpoints, are passed by."""
    if _is_notebook(path):
        yield path
    for folder, folders, names in os.walk(path):
        copies = _COPIES if "source" in folders else ()
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in copies)
        files = (Path(folder, name) for name in sorted(names) if name[0] != ".")
        yield from (file for file in files if _is_notebook(file) and not file.is_symlink())


def _is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb" and path.is_file()


def _lesson_file(stem: str) -> str:
    if stem in ("readme", "glossary"):
        # Rung reads no lesson from these.
        return f"{stem}-lesson.md"
    safe = safe_file_name(stem)
    # Lessons come in the order of their names, so a long name keeps its start.
    return f"{stem}.md" if safe == stem else f"{stem[:50]}-{safe[-10:]}.md"


def _name_of(file: Path, root: Path) -> str:
    return printable(file.relative_to(root).as_posix())


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).lower()))
