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


class Slide(NamedTuple):
    """A card or a lesson that a preview shows, and its file."""

    file: str
    subject: Card | Lesson


class Preview:
    """The slides at a path, and the author's position among them."""

    def __init__(self, target: str, seed: int = 0) -> None:
        """`target` is PATH or PATH#id, where the id is a card's or a lesson's."""
        path, wanted = target, ""
        if "#" in target and not Path(target).exists():
            path, _, wanted = target.rpartition("#")
        self.root, self._only = enclosing_course(find_course(path or "."))
        self.seed = seed
        self._documents: dict[str, Document] = {}
        self.slides: list[Slide] = []
        self.position = 0
        # What was being shown when an edit broke it, to return to once it is mended.
        self._lost: Slide | None = None
        self.reload(changed=())
        if wanted:
            self.position = self._position_of(wanted)
        elif not self.slides and not self.problems:
            raise RungError(f"{path} has no cards or lessons.")

    @property
    def slide(self) -> Slide | None:
        """The one being shown, or None while an edit has broken it."""
        return self.slides[self.position] if self.slides and not self._lost else None

    @property
    def problems(self) -> list[Problem]:
        """The problems of the file being shown, or of every file if nothing is shown."""
        if self.slide:
            return list(self._documents[self.slide.file].problems)
        return [problem for document in self._documents.values() for problem in document.problems]

    def step(self, by: int) -> None:
        # A broken slide has left the list, so the position is on its neighbour already.
        if not self._lost:
            self.position = (self.position + by) % max(1, len(self.slides))
        self._lost = None

    def go_to_file(self, path: Path) -> None:
        names = [slide.file for slide in self.slides]
        if (name := path.relative_to(self.root).as_posix()) not in names:
            raise RungError(f"{path.name} is not part of this preview.")
        self.position = names.index(name)

    def reload(self, changed: Iterable[str]) -> None:
        """Reads only the files that changed, and stays on the same card or lesson."""
        shown = self._lost or self.slide
        stale = set(changed)
        earlier, documents = self._documents, {}
        for name, path in course_files(self.root).items():
            if self._only in (None, name):
                unchanged = name in earlier and path not in stale
                documents[name] = (
                    earlier[name] if unchanged else load_document(self.root, name, path)
                )
        self._documents, self.slides = documents, []
        for document in documents.values():
            if document.lesson:
                self.slides.append(Slide(document.file, document.lesson))
            self.slides += [Slide(document.file, card) for card in document.cards]
        names = [_name(slide) for slide in self.slides]
        self._lost = None
        if shown and _name(shown) in names:
            self.position = names.index(_name(shown))
        elif shown and (file := self._documents.get(shown.file)) and file.problems:
            self._lost = shown
        self.position = min(self.position, max(0, len(self.slides) - 1))

    def _position_of(self, wanted: str) -> int:
        for position, (_, subject) in enumerate(self.slides):
            if wanted in (subject.id, getattr(subject, "note", None)):
                return position
        hint = did_you_mean(wanted, (slide.subject.id for slide in self.slides)) or "."
        problems = "".join(f"\n{p}" for d in self._documents.values() for p in d.problems[:3])
        raise RungError(f'There is no usable card or lesson "{wanted}"{hint}{problems}')


def _name(slide: Slide) -> tuple[bool, str]:
    return isinstance(slide.subject, Lesson), slide.subject.id
