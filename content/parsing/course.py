"""A whole course, read straight from its files."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rung.app.common.bulk import in_bulk
from rung.app.common.errors import RungError
from rung.app.common.words import did_you_mean
from rung.content.model.cards import Card
from rung.content.model.problems import Fault, Problem, duplicate_id
from rung.content.parsing.course_files import course_files, read_course_file
from rung.content.parsing.document import Document, read_document
from rung.content.parsing.links import read_glossary
from rung.content.parsing.manifest import Manifest, read_manifest
from rung.content.parsing.scan import divs_in, prose_lines

GLOSSARY = "glossary.md"


@dataclass
class Course:
    """A course's manifest, and each of its files as read."""

    root: Path
    manifest: Manifest
    documents: list[Document]

    def cards(self) -> Iterator[tuple[str, Card]]:
        """Each usable card with its file."""
        for document in self.documents:
            for card in document.cards:
                yield document.file, card

    @property
    def problems(self) -> list[Problem]:
        problems = list(self.manifest.problems)
        for document in self.documents:
            problems += document.problems
        return problems

    def only(self, file: str | None) -> "Course":
        documents = [d for d in self.documents if file in (None, d.file)]
        return Course(self.root, self.manifest, documents)

    def find(self, name: str) -> tuple[str, Card]:
        """The card with this id; a cloze's bare id gives its first blank."""
        wanted = (name, name.removeprefix("#"), name.removeprefix(f"{self.manifest.id}/"))
        for file, card in self.cards():
            if card.id in wanted or card.note in wanted:
                return file, card
        for document in self.documents:
            for div in (div for div in divs_in(document.nodes) if div.attributes.id in wanted):
                own = [p for p in document.problems if div.line <= p.line <= (div.end or div.line)]
                if own:
                    raise RungError("\n".join([f'The card "{name}" is broken.', *map(str, own)]))
        hint = did_you_mean(name, (card.id for _, card in self.cards())) or "."
        problems = "".join(f"\n{problem}" for problem in self.problems[:5])
        raise RungError(f'{self.root} has no usable card "{name}"{hint}{problems}')


@in_bulk()
def read_course(root: Path, mentioning: str = "") -> Course:
    """With `mentioning`, only the files that hold that text."""
    documents = [
        load_document(root, name, path)
        for name, path in course_files(root).items()
        if not mentioning or _mentions(root, path, mentioning)
    ]
    first_use: dict[str, tuple[str, int]] = {}
    for document in documents:
        unique = []
        for card in document.cards:
            here = (document.file, card.line)
            first = first_use.setdefault(card.note, here)
            if first == here:
                first = first_use.setdefault(card.id, here)
            if first == here:
                unique.append(card)
            else:
                document.problems.append(duplicate_id(card.note, *here, *first))
        document.cards, document.problems = unique, sorted(set(document.problems))
    return Course(root, read_manifest(root), documents)


def find_card(root: Path, file: str | None, name: str) -> tuple[str, Card]:
    """As Course.find. The whole course is read only to say why there is no such card."""
    stem = name.removeprefix("#").rpartition("/")[2].partition(":")[0]
    with suppress(RungError):
        # Letters beyond ASCII can be saved in more than one way, so a search could miss them.
        return read_course(root, stem if stem.isascii() else "").only(file).find(name)
    return read_course(root).only(file).find(name)


def _mentions(root: Path, path: str, text: str) -> bool:
    try:
        return text.encode() in read_course_file(root, path)
    except Fault:
        return False


def shared_glossary(root: Path) -> dict[str, str]:
    """The terms in glossary.md, which serve the whole course."""
    nodes = load_document(root, GLOSSARY, root / GLOSSARY).nodes
    return read_glossary(prose_lines(nodes))


def load_document(root: Path, name: str, path: str | Path) -> Document:
    try:
        return read_document(name, read_course_file(root, path))
    except Fault as fault:
        return Document(name, problems=[fault.in_file(name)])
