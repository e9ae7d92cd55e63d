"""A lesson, as read from its file: sections made of a few general blocks."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from rung.content.model.cards import Card
from rung.content.model.front_matter import FrontMatter
from rung.content.model.scripts import Script


class Block(Struct, kw_only=True, eq=False):
    """One piece of a section."""

    line: int
    # The class of the labelled box it stands in, if any.
    box: str = ""


class Passage(Block, kw_only=True):
    """A run of Markdown."""

    markdown: str


class Label(Block, kw_only=True):
    """The first line of a box."""

    name: str
    title: str
    badge: str


class Columns(Block, kw_only=True):
    """Texts that stand side by side."""

    # Each is a title and its Markdown.
    cells: list[tuple[str, str]]
    across: int


class Scripted(Block, kw_only=True):
    """A block that is made by a script."""

    script: Script
    # The scripts whose variables it starts with.
    earlier: tuple[Script, ...]


class Listing(Scripted):
    """Code that is shown, and that the learner can run unless it is only a sketch."""

    @property
    def runs(self) -> bool:
        return self.script.role == "listing"


class Plot(Scripted):
    """A figure, which its script draws."""


class Asked(Block, kw_only=True):
    """A card that is asked inside the lesson."""

    card: Card

    @property
    def hides_what_follows(self) -> bool:
        return self.card.is_prediction or self.card.write


class Section(Block, kw_only=True):
    """A page of the core, or a chapter that is folded away."""

    title: str = ""
    anchor: str = ""
    minutes: int = 0
    summary: str = ""
    advanced: bool = False
    blocks: list[Block] = []
    # Every script whose variables its prose can show, in running order.
    scripts: list[Script] = []

    @property
    def texts(self) -> list[str]:
        """Its own Markdown, without cards and folded parts."""
        return list(texts_of(self.blocks))

    @property
    def cards(self) -> list[Card]:
        """Those that must be answered to finish it."""
        return [block.card for block in self.blocks if isinstance(block, Asked)]

    def with_folds(self) -> Iterator["Section"]:
        yield self
        for block in self.blocks:
            if isinstance(block, Section):
                yield from block.with_folds()


class Outline(NamedTuple):
    """The little of a lesson that the course map needs."""

    id: str
    title: str
    part: str
    minutes: int
    after: tuple[str, ...]
    sections: tuple[str, ...]


class Lesson(Struct):
    """An opening, the core sections that complete the lesson, and the optional ones."""

    front_matter: FrontMatter
    opening: Section
    core: list[Section] = []
    optional: list[Section] = []
    # What completing it schedules.
    cards: list[Card] = []
    glossary: dict[str, str] = {}

    @property
    def id(self) -> str:
        return self.front_matter.lesson

    @property
    def title(self) -> str:
        return self.front_matter.title or self.opening.title or self.id

    @property
    def required(self) -> list[Section]:
        """The sections to finish. An opening counts only if it has a card, or is all there is."""
        if self.opening.cards or not self.core:
            return [self.opening, *self.core]
        return list(self.core)

    @property
    def outline(self) -> Outline:
        part = dict(self.front_matter.placing).get("part", "")
        minutes = sum(section.minutes for section in self.core)
        anchors = tuple(section.anchor for section in self.required)
        return Outline(self.id, self.title, part, minutes, self.front_matter.after, anchors)

    def sections(self) -> Iterator[Section]:
        for section in (self.opening, *self.core, *self.optional):
            yield from section.with_folds()


def texts_of(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Passage):
            yield block.markdown
        elif isinstance(block, Label):
            yield block.title
        elif isinstance(block, Columns):
            for cell in block.cells:
                yield from cell
