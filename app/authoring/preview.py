"""What a preview steps through, kept in step with the files."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rung.app.common.errors import RungError
from rung.app.common.words import did_you_mean
from rung.content.model.cards import Card
from rung.content.model.lesson import Lesson
from rung.content.model.problems import Problem
from rung.content.parsing.course import load_document
from rung.content.parsing.course_files import course_files, enclosing_course, find_course
from rung.content.parsing.document import Document


class Item(NamedTuple):
    file: str
    subject: Card | Lesson


class Preview:
    def __init__(self, target: str, seed: int = 0) -> None:
        """`target` is PATH or PATH#id, where the id is a card's or a lesson's."""
        path, wanted = target, ""
        if "#" in target and not Path(target).exists():
            path, _, wanted = target.rpartition("#")
        self.root, self._only = enclosing_course(find_course(path or "."))
        self.seed = seed
        self._documents: dict[str, Document] = {}
        self.items: list[Item] = []
        self.position = 0
        # What was being shown when an edit broke it, to return to once it is mended.
        self._lost: Item | None = None
        self.reload(changed=())
        if wanted:
            self.position = self._position_of(wanted)
        elif not self.items and not self.problems:
            raise RungError(f"{path} has no cards or lessons.")

    @property
    def item(self) -> Item | None:
        """None while the one being shown is broken."""
        return self.items[self.position] if self.items and not self._lost else None

    @property
    def problems(self) -> list[Problem]:
        """Of the file being shown, or of all if nothing is."""
        file = self.item.file if self.item else None
        return [p for d in self._documents.values() for p in d.problems if file in (None, d.file)]

    def step(self, by: int) -> None:
        self.position = (self.position + by * (not self._lost)) % max(1, len(self.items))
        self._lost = None

    def go_to_file(self, path: Path) -> None:
        names = [item.file for item in self.items]
        if (name := path.relative_to(self.root).as_posix()) not in names:
            raise RungError(f"{path.name} is not part of this preview.")
        self.position = names.index(name)

    def reload(self, changed: Iterable[str]) -> None:
        """Reads only the files that changed, and stays on the same card or lesson."""
        shown = self._lost or self.item
        stale = set(changed)
        self._documents = {
            name: (path not in stale and self._documents.get(name))
            or load_document(self.root, name, path)
            for name, path in course_files(self.root).items()
            if self._only in (None, name)
        }
        self.items = [
            Item(document.file, subject)
            for document in self._documents.values()
            for subject in (document.lesson, *document.cards)
            if subject
        ]
        names = [_name(item) for item in self.items]
        self._lost = None
        if shown and _name(shown) in names:
            self.position = names.index(_name(shown))
        elif shown and (file := self._documents.get(shown.file)) and file.problems:
            self._lost = shown
        self.position = min(self.position, max(0, len(self.items) - 1))

    def _position_of(self, wanted: str) -> int:
        for position, (_, subject) in enumerate(self.items):
            if wanted in (subject.id, getattr(subject, "note", None)):
                return position
        hint = did_you_mean(wanted, (item.subject.id for item in self.items)) or "."
        problems = "".join(f"\n{p}" for d in self._documents.values() for p in d.problems[:3])
        raise RungError(f'There is no usable card or lesson "{wanted}"{hint}{problems}')


def _name(item: Item) -> tuple[bool, str]:
    return isinstance(item.subject, Lesson), item.subject.id
