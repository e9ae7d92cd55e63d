"""A line scan that finds the divs and code fences of a Markdown file."""

import re
from collections.abc import Iterator

from msgspec import Struct

from rung.content.model.cards import KINDS
from rung.content.model.problems import Fault
from rung.content.parsing.attributes import Attributes, read_attributes
from rung.content.parsing.fences import Fence, FenceFinder, could_hold_fence

MAX_DIV_DEPTH = 20

_KINDS = frozenset(KINDS)
_CARD_OPENING = re.compile(rf"[{{\s.]*({'|'.join(KINDS)})\b", re.IGNORECASE)


class Prose(Struct, frozen=True, gc=False):
    """A run of ordinary lines."""

    line: int
    lines: list[str]


class Div(Struct, gc=False):
    """A block between lines of three colons, such as a card or a box."""

    line: int
    attributes: Attributes
    is_card: bool = False
    children: list["Node"] = []
    # Why its extent or meaning cannot be relied on.
    fault: Fault | None = None
    # The line of its closing colons, if it has them.
    end: int = 0


Node = Prose | Fence | Div


def scan(lines: list[str], start: int = 0) -> tuple[list[Node], list[Fault]]:
    """The top-level nodes, and the faults in no div. `lines` are already stripped on the right."""
    scanner = _Scanner(lines)
    return scanner.run(start), scanner.faults


def divs_in(nodes: list[Node]) -> list[Div]:
    """At any depth, in the order of the file."""
    divs = []
    for node in nodes:
        if isinstance(node, Div):
            divs += [node, *divs_in(node.children)]
    return divs


def prose_lines(nodes: list[Node]) -> Iterator[str]:
    """The lines that are in no fence and no div."""
    for node in nodes:
        if isinstance(node, Prose):
            yield from node.lines


class _Scanner:
    """The state of one scan. `open` has the whole file, then the divs around this line."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.open = [Div(0, Attributes())]
        self.faults: list[Fault] = []
        self.fences = FenceFinder(lines)
        # Remembering a failed search keeps a file full of unclosed comments linear.
        self.comments_can_close = True

    def run(self, start: int) -> list[Node]:
        """The lines from `start` to the next one that opens or closes something are prose."""
        for index, text in enumerate(self.lines):
            if not text or index < start:
                continue
            if text[0] == ":" and text.startswith(":::"):
                self._prose(start, index)
                self._div_line(index + 1, text.strip(":").strip())
                start = index + 1
            elif text[0] == "<" and text.startswith("<!--"):
                if end := self._comment_end(index):
                    self._prose(start, index)
                    if rest := self.lines[end - 1].partition("-->")[2]:
                        self.open[-1].children.append(Prose(end, [rest.lstrip()]))
                    start = end
            elif could_hold_fence(text) and (fence := self._fence(index)):
                self._prose(start, index)
                self.open[-1].children.append(fence)
                start = index + len(fence.lines)
        self._prose(start, len(self.lines))
        self._abandon_from(1)
        return self.open[0].children

    def _prose(self, start: int, end: int) -> None:
        if start < end:
            self.open[-1].children.append(Prose(start + 1, self.lines[start:end]))

    def _div_line(self, line: int, opening: str) -> None:
        if not opening:
            if len(self.open) > 1:
                self.open.pop().end = line
            else:
                self.faults.append(Fault(line, "this ::: closes nothing"))
            return
        try:
            attributes = read_attributes(opening, line)
            div = Div(line, attributes, not _KINDS.isdisjoint(attributes.classes))
        except Fault as fault:
            div = Div(line, Attributes(), bool(_CARD_OPENING.match(opening)), fault=fault)
        if div.is_card and len(self.open) > 1:
            # Cards do not nest, so an open one lacks its end; the rest of the file is still good.
            for depth, outer in enumerate(self.open):
                if outer.is_card:
                    self._abandon_from(depth)
                    break
        if len(self.open) > MAX_DIV_DEPTH:
            raise Fault(line, f"blocks are nested more than {MAX_DIV_DEPTH} deep")
        self.open[-1].children.append(div)
        self.open.append(div)

    def _abandon_from(self, depth: int) -> None:
        for div in self.open[depth:]:
            what = "card" if div.is_card else "block"
            div.fault = div.fault or Fault(div.line, f"this {what} is never closed with :::")
        del self.open[depth:]

    def _comment_end(self, index: int) -> int | None:
        if self.comments_can_close:
            for end in range(index, len(self.lines)):
                if "-->" in self.lines[end]:
                    return end + 1
        self.comments_can_close = False
        return None

    def _fence(self, index: int) -> Fence | None:
        found = self.fences.at(index)
        if not isinstance(found, Fault):
            return found
        if len(self.open) > 1:
            self.open[-1].fault = self.open[-1].fault or found
        else:
            self.faults.append(found)
        return None
