"""Reads a scanned file as a lesson. A faulty block is reported and left out."""

import re
from collections.abc import Iterable, Mapping

from rung.content.model.cards import Card
from rung.content.model.front_matter import FrontMatter
from rung.content.model.lesson import Asked, Columns, Label, Lesson, Listing, Passage, Plot, Section
from rung.content.model.problems import Fault
from rung.content.model.scripts import Script
from rung.content.parsing.attributes import Attributes, read_attributes
from rung.content.parsing.fences import Fence
from rung.content.parsing.links import anchor_of, read_glossary
from rung.content.parsing.options import require_known, whole_number
from rung.content.parsing.parts import read_script
from rung.content.parsing.scan import Div, Node, Prose

_HEADING = re.compile(r"(#{1,3}) +(.*?)(?: +(\{[^{}]*[.#=][^{}]*\}))?(?: +#+)?")
_ROLES = ("setup", "sketch", "figure")
_PYTHON = ("python", "py", "python3")
# Fences that are drawn or are someone's output, and so not for copying.
_NOT_CODE = ("", "text", "mermaid")
MAX_SECTIONS = 500
_MINUTES = range(1000)


def read_lesson(
    front_matter: FrontMatter, nodes: list[Node], cards: list[Card], faults: list[Fault]
) -> Lesson:
    reader = _Reader(front_matter, cards, faults)
    reader.read(nodes, box="", top_level=True)
    reader.lesson.cards = [card for card in cards if card.review]
    return reader.lesson


class _Reader:
    """A lesson being built. `box` is always the class of the box that a node stands in."""

    def __init__(self, front_matter: FrontMatter, cards: list[Card], faults: list[Fault]) -> None:
        self.lesson = Lesson(front_matter, Section(line=1))
        self.section = self.lesson.opening
        # Of a cloze's cards only the first is asked, since it shows the others' answers.
        self.cards = {card.line: card for card in reversed(cards)}
        self.faults = faults

    def read(self, nodes: Iterable[Node], box: str, top_level: bool = False) -> None:
        for node in nodes:
            try:
                if isinstance(node, Prose):
                    self._prose(node, box, top_level)
                elif isinstance(node, Fence):
                    self._fence(node, box)
                else:
                    self._div(node, box)
            except Fault as fault:
                self.faults.append(fault)

    def _prose(self, prose: Prose, box: str, top_level: bool) -> None:
        start = 0
        for index, text in enumerate(prose.lines):
            heading = _HEADING.fullmatch(text)
            if not heading:
                continue
            self._text(prose.line + start, prose.lines[start:index], box)
            level, title, line = len(heading[1]), heading[2], prose.line + index
            start = index + 1
            if top_level and level == 2:
                self._start_section(title, heading[3], line)
            elif level == 1 and self.section is self.lesson.opening and not self.section.blocks:
                self.section.title = title
            else:
                # A block of its own, so that a long section can be laid out bit by bit.
                self.section.blocks.append(Passage(line=line, box=box, markdown=f"### {title}"))
        self._text(prose.line + start, prose.lines[start:], box)

    def _text(self, line: int, lines: list[str], box: str) -> None:
        blocks, text = self.section.blocks, "\n".join(lines)
        last = blocks[-1] if blocks else None
        if isinstance(last, Passage) and last.box == box:
            # Padded to its place in the file, so that a problem can be traced to its line.
            gap = line - last.line - last.markdown.count("\n")
            last.markdown += "\n" * gap + text
        elif text.strip():
            blocks.append(Passage(line=line, box=box, markdown=text))

    def _start_section(self, title: str, braces: str | None, line: int) -> None:
        attributes = Attributes()
        self.section = Section(line=line, title=title, scripts=list(self.lesson.opening.scripts))
        try:
            attributes = read_attributes(braces or "{}", line)
            require_known(attributes.classes, ("optional", "advanced", "deck"), "a section", line)
            self._describe(self.section, attributes, ("minutes", "summary"))
        except Fault as fault:
            self.faults.append(fault)
        if len(self.lesson.core) + len(self.lesson.optional) >= MAX_SECTIONS:
            raise Fault(line, f"a lesson has at most {MAX_SECTIONS} sections: split this one")
        taken = {section.anchor for section in self.lesson.sections()}
        anchor = attributes.id or anchor_of(title) or "section"
        self.section.anchor = f"{anchor}-{len(taken)}" if anchor in taken else anchor
        if "optional" in attributes.classes:
            self.lesson.optional.append(self.section)
        elif "deck" not in attributes.classes:
            self.lesson.core.append(self.section)

    def _describe(self, section: Section, attributes: Attributes, keys: tuple[str, ...]) -> None:
        require_known(attributes.values, keys, "a section", section.line)
        section.minutes = whole_number(attributes.values, "minutes", 0, _MINUTES, section.line)
        section.summary = attributes.values.get("summary", "")
        section.advanced = "advanced" in attributes.classes

    def _fence(self, fence: Fence, box: str) -> None:
        language = "".join(fence.info.lower().split()[:1])
        script = read_script(fence, _ROLES)
        if not script and (fence.is_nested or language in _NOT_CODE):
            self._text(fence.line, fence.lines, box)
            return
        if not script and language in _PYTHON:
            script = Script("listing", "python", fence.source, fence.line)
        elif not script:
            script = Script("sketch", language, fence.source, fence.line)
        elif script.role == "setup" and script.language != "python":
            raise Fault(fence.line, "a setup script must be python")
        if script.role != "setup":
            kind = Plot if script.role == "figure" else Listing
            earlier = tuple(self.section.scripts)
            self.section.blocks.append(
                kind(line=fence.line, box=box, script=script, earlier=earlier)
            )
        if script.role in ("setup", "listing"):
            self.section.scripts.append(script)

    def _div(self, div: Div, box: str) -> None:
        classes, values = div.attributes.classes, div.attributes.values
        if div.is_card or div.fault:
            if card := self.cards.get(div.line):
                self.section.blocks.append(Asked(line=div.line, box=box, card=card))
            elif not div.is_card:
                # Whatever it holds may be a card's answer, but cards inside it are sound.
                self.read((c for c in div.children if isinstance(c, Div)), box)
        elif "optional" in classes:
            self._fold(div, box)
        elif "columns" in classes:
            self.section.blocks.append(_columns(div, box))
        elif "glossary" in classes:
            self.lesson.glossary |= read_glossary(_markdown(div).split("\n"))
        else:
            self._box(div, classes[0] if classes else "note", values)

    def _box(self, div: Div, box: str, values: Mapping[str, str]) -> None:
        try:
            require_known(values, ("title", "label", "badge", "source"), "a box", div.line)
        except Fault as fault:
            self.faults.append(fault)
        name = values.get("label", box.replace("-", " ").capitalize())
        title, badge = values.get("title", ""), values.get("badge", "")
        self.section.blocks.append(
            Label(line=div.line, box=box, name=name, title=title, badge=badge)
        )
        self.read(div.children, box)
        if source := values.get("source"):
            self.section.blocks.append(
                Passage(line=div.line, box=box, markdown=f"*Source: {source}*")
            )

    def _fold(self, div: Div, box: str) -> None:
        outer = self.section
        title = div.attributes.values.get("title", "More")
        fold = Section(line=div.line, box=box, title=title, scripts=list(outer.scripts))
        outer.blocks.append(fold)
        self.section = fold
        self.read(div.children, box="")
        self.section = outer
        self._describe(fold, div.attributes, ("title", "minutes", "summary"))


def _columns(div: Div, box: str) -> Columns:
    require_known(div.attributes.values, ["across"], "columns", div.line)
    cells = []
    for child in div.children:
        if isinstance(child, Div) and not child.is_card and not child.fault:
            require_known(child.attributes.values, ["title"], "a column", child.line)
            cells.append((child.attributes.values.get("title", ""), _markdown(child)))
        elif isinstance(child, Div) or any(child.lines):
            raise Fault(child.line, "::: columns holds only ::: column blocks")
    usual = min(len(cells), 3)
    across = whole_number(div.attributes.values, "across", usual, range(1, 5), div.line)
    return Columns(line=div.line, box=box, cells=cells, across=across)


def _markdown(div: Div) -> str:
    lines: list[str] = []
    for child in div.children:
        if isinstance(child, Div) or (isinstance(child, Fence) and read_script(child, _ROLES)):
            raise Fault(child.line, "only text can stand here, not a block or a script")
        lines += child.lines
    return "\n".join(lines)
