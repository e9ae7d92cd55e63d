"""The cards whose entries are put in place: `order` and `match`."""

import re

from msgspec.structs import replace

from rung.content.model.cards import Card, Pair
from rung.content.model.problems import Fault
from rung.content.parsing.parts import Parts
from rung.content.parsing.spans import Spans

MAX_ENTRIES = 50

_SEPARATOR = re.compile(r"(?<!\\)::")
_LITERAL_SEPARATOR = re.compile(r"\\::")


def build_order(card: Card, parts: Parts) -> list[Card]:
    steps, decoys = parts.listed("Steps"), parts.listed("Decoys")
    if len(set(steps)) < 2:
        raise Fault(card.line, 'an order card needs "Steps:" with two or more different entries')
    _require_few(card, len(steps) + len(decoys), "steps and decoys")
    for decoy in decoys:
        if decoy in steps:
            raise Fault(parts.labelled["Decoys"].line, f'the decoy "{decoy}" is also a step')
    answer = "\n".join(_list_item(f"{number}. ", step) for number, step in enumerate(steps, 1))
    return [replace(card, answer=answer, steps=tuple(steps), decoys=tuple(decoys))]


def build_match(card: Card, parts: Parts) -> list[Card]:
    items = parts.listed("Pairs")
    if len(items) < 2:
        raise Fault(card.line, 'a match card needs "Pairs:" with two or more of "- left :: right"')
    line = parts.labelled["Pairs"].line
    pairs = [_pair(item, line) for item in items]
    decoys = [_unescaped(decoy) for decoy in parts.listed("Decoys")]
    _require_few(card, len(pairs) + len(decoys), "pairs and decoys")
    if len({pair.left for pair in pairs}) < len(pairs):
        raise Fault(line, "two pairs have the same left side")
    if len({*(pair.right for pair in pairs), *decoys}) < 2:
        raise Fault(line, 'every pair has the same right side: change one, or add "Decoys:"')
    answer = "\n".join(_list_item("- ", _joined(pair)) for pair in pairs)
    return [replace(card, answer=answer, pairs=tuple(pairs), decoys=tuple(decoys))]


def _require_few(card: Card, count: int, what: str) -> None:
    if count > MAX_ENTRIES:
        raise Fault(card.line, f"a card has at most {MAX_ENTRIES} {what}")


def _pair(item: str, line: int) -> Pair:
    spans = Spans(item)
    found = [mark for mark in _SEPARATOR.finditer(item) if spans.at(mark.start()) == "prose"]
    if len(found) > 1:
        # In "std::vector :: a list", only one of them has a space on each side.
        found = [mark for mark in found if _stands_alone(mark)] or found
    if len(found) > 1:
        raise Fault(line, f'"{item[:60]}" has more than one "::": write a literal one as \\::')
    sides = (item[: found[0].start()].strip(), item[found[0].end() :].strip()) if found else ()
    if not sides or not all(sides):
        raise Fault(line, f'"{item[:60]}" is not a pair: write "left :: right"')
    return Pair(*map(_unescaped, sides))


def _stands_alone(mark: re.Match[str]) -> bool:
    before, after = mark.string[: mark.start()], mark.string[mark.end() :]
    return before[-1:].isspace() and after[:1].isspace()


def _unescaped(text: str) -> str:
    """Code is taken as it is written."""
    spans = Spans(text)
    return _LITERAL_SEPARATOR.sub(
        lambda mark: mark[0] if spans.at(mark.start()) == "code" else "::", text
    )


def _joined(pair: Pair) -> str:
    gap = "\n\n" if "\n" in pair.left + pair.right else " "
    return gap.join([pair.left, "→", pair.right])


def _list_item(marker: str, markdown: str) -> str:
    return marker + markdown.replace("\n", "\n" + " " * len(marker))
