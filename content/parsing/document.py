"""One course file, read into its cards and its problems."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from rung.app.common.safe_text import with_unix_lines
from rung.app.common.words import closest, did_you_mean
from rung.content.model.cards import KINDS, Card
from rung.content.model.exam import Draw
from rung.content.model.front_matter import FrontMatter
from rung.content.model.lesson import Lesson
from rung.content.model.problems import Fault, Problem
from rung.content.parsing import cloze
from rung.content.parsing.fences import Fence
from rung.content.parsing.front_matter import read_front_matter
from rung.content.parsing.kinds import read_cards
from rung.content.parsing.lesson_reader import read_lesson
from rung.content.parsing.parts import LABEL, ROLES
from rung.content.parsing.scan import Div, Node, Prose, prose_lines, scan

MAX_LESSON_BYTES = 2**20

_STRAY_OPENING = re.compile(rf"[\s>]*[:;]+\s*\{{\s*\.?({'|'.join(KINDS)})\b", re.IGNORECASE)


@dataclass
class Document:
    """A lesson, a deck or an exam, with whatever of it could be read."""

    file: str
    front_matter: FrontMatter = field(default_factory=FrontMatter)
    nodes: list[Node] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # Cards that `rung check --fix` can name.
    unnamed: list[Div] = field(default_factory=list)

    lesson: Lesson | None = None

    @property
    def role(self) -> str:
        if self.front_matter.lesson:
            return "lesson"
        return "exam" if self.front_matter.exam else "deck"


def draws_of(document: Document) -> list[Draw]:
    """An exam without a "draw" asks each of its own cards."""
    plan = document.front_matter.plan
    assert plan
    notes = dict.fromkeys(card.note for card in document.cards)
    return list(plan.draws or (Draw(note, 1, 1.0) for note in notes))


def read_document(file: str, data: bytes) -> Document:
    """Reads one file. It never raises: whatever is wrong is among the result's problems."""
    document = Document(file)
    faults: list[Fault] = []
    try:
        lines = _lines(data)
        document.front_matter = read_front_matter(lines)
        if document.role == "lesson" and len(data) > MAX_LESSON_BYTES:
            raise Fault(1, f"a lesson is at most {MAX_LESSON_BYTES >> 20} MB: split this one")
        document.nodes, faults = scan(lines, document.front_matter.length)
        _collect(document, document.nodes, faults)
        if document.role == "lesson":
            document.lesson = read_lesson(
                document.front_matter, document.nodes, document.cards, faults
            )
        elif document.role == "deck":
            message = "review=false is for a lesson's cards: in a deck it would never be asked"
            faults += [Fault(card.line, message) for card in document.cards if not card.review]
    except Fault as fault:
        faults.append(fault)
    document.problems = sorted({fault.in_file(file) for fault in faults})
    return document


def _lines(data: bytes) -> list[str]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Fault(line, "this file is not UTF-8 text: save it again as UTF-8") from None
    if "\0" in text:
        raise Fault(1, "this file is not UTF-8 text: save it again as UTF-8")
    return list(map(str.rstrip, with_unix_lines(text).split("\n")))


def _collect(document: Document, nodes: Iterable[Node], faults: list[Fault]) -> None:
    for node in nodes:
        if not isinstance(node, Div):
            if any(node.lines):
                faults += _strays(node)
        elif node.is_card:
            if not node.attributes.id and node.attributes.classes:
                document.unnamed.append(node)
            try:
                document.cards += read_cards(node, document.front_matter.tags, faults)
            except Fault as fault:
                faults.append(fault)
        else:
            _collect_block(document, node, faults)


def _collect_block(document: Document, block: Div, faults: list[Fault]) -> None:
    children = block.children
    if _looks_like_a_card(block):
        block.fault = block.fault or _unknown_kind(block)
        children = [child for child in children if isinstance(child, Div)]
    if block.fault:
        faults.append(block.fault)
    _collect(document, children, faults)


def _unknown_kind(block: Div) -> Fault:
    if not block.attributes.classes:
        return Fault(block.line, "this card has no kind, such as .recall")
    name = block.attributes.classes[0]
    hint = did_you_mean(name, KINDS) or f" (the kinds are {', '.join(KINDS)})"
    return Fault(block.line, f'unknown kind of card "{name}"{hint}')


def _looks_like_a_card(block: Div) -> bool:
    if any(closest(name, KINDS, 0.8) for name in block.attributes.classes):
        return True
    if any(_strays(child) for child in block.children if not isinstance(child, Div)):
        return True
    return any(cloze.OPENING.search(t) and "`" not in t for t in prose_lines(block.children))


def _strays(node: Prose | Fence) -> list[Fault]:
    """Pieces of a card that stand outside one."""
    if isinstance(node, Fence):
        role = "".join(node.info.lower().split()[1:2])
        if role in ROLES and role != "figure":
            return [Fault(node.line, f"this {role} script is outside any card")]
        return []
    faults = []
    for line, text in enumerate(node.lines, node.line):
        if _STRAY_OPENING.match(text):
            faults.append(Fault(line, "a card opens with three colons at the start of the line"))
        elif (label := LABEL.match(text)) and label[1].lower() in ("answer", "choices"):
            faults.append(Fault(line, f'this "{label[1]}:" is outside any card'))
    return faults
