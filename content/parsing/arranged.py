"""The cards whose entries are put in place: `order` and `match`."""

import re
from textwrap import dedent

from msgspec.structs import replace

from rung.content.model.cards import Card, Pair
from rung.content.model.problems import Fault
from rung.content.parsing.parts import Parts
from rung.content.parsing.spans import Spans, code_in, without_comments

MAX_ENTRIES = 50

_SEPARATOR = re.compile(r"(?<!\\)::")
_LITERAL_SEPARATOR = re.compile(r"\\::")
_GAP = re.compile(r"^(?:[-*+]|\d{1,9}[.)])([ \t]+)", re.MULTILINE)


def build_order(card: Card, parts: Parts) -> list[Card]:
    steps, decoys = _steps_and_decoys(parts)
    if len(set(steps)) < 2:
        raise Fault(card.line, 'an order card needs "Steps:" with two or more different entries')
    _require_few(card, len(steps) + len(decoys), "steps and decoys")
    for decoy in decoys:
        if decoy in steps:
            raise Fault(parts.labelled["Decoys"].line, f'the decoy "{decoy}" is also a step')
    answer = "\n".join(list_item(f"{number}. ", step) for number, step in enumerate(steps, 1))
    if all(map(code_in, steps)):
        answer = _fenced("\n".join(map(code_in, steps)))
    return [replace(card, answer=answer, steps=tuple(steps), decoys=tuple(decoys))]


def build_match(card: Card, parts: Parts) -> list[Card]:
    items = _entries(parts, "Pairs")
    if len(items) < 2:
        raise Fault(card.line, 'a match card needs "Pairs:" with two or more of "- left :: right"')
    line = parts.labelled["Pairs"].line
    pairs = [_pair(item, line) for item in items]
    decoys = [_unescaped(decoy) for decoy in _entries(parts, "Decoys")]
    _require_few(card, len(pairs) + len(decoys), "pairs and decoys")
    if len({pair.left for pair in pairs}) < len(pairs):
        raise Fault(line, "two pairs have the same left side")
    if len({*(pair.right for pair in pairs), *decoys}) < 2:
        raise Fault(line, 'every pair has the same right side: change one, or add "Decoys:"')
    answer = "\n".join(list_item("- ", _joined(pair)) for pair in pairs)
    return [replace(card, answer=answer, pairs=tuple(pairs), decoys=tuple(decoys))]


def list_item(marker: str, entry: str) -> str:
    """Markdown for one entry of a list. Only in a fence does HTML keep code's indentation."""
    if code_in(entry).startswith((" ", "\t")):
        entry = _fenced(code_in(entry))
    return marker + entry.replace("\n", "\n" + " " * len(marker))


def _entries(parts: Parts, label: str) -> list[str]:
    """An author's comment must neither reach the learner nor tell two entries apart."""
    return [without_comments(entry).strip() for entry in parts.listed(label)]


def _steps_and_decoys(parts: Parts) -> tuple[list[str], list[str]]:
    """Steps that are indented after their bullets are lines of code, with or without backticks."""
    steps, decoys = _entries(parts, "Steps"), _entries(parts, "Decoys")
    texts = (parts.labelled[name].text for name in ("Steps", "Decoys") if name in parts.labelled)
    gaps = [len(gap.expandtabs(4)) for text in texts for gap in _GAP.findall(dedent(text))]
    entries = steps + decoys
    if not gaps or max(gaps) - min(gaps) < 2 or any("\n" in entry for entry in entries):
        return steps, decoys
    lines = [
        _fenced(" " * (gap - min(gaps)) + (code_in(entry) or entry))
        for gap, entry in zip(gaps, entries, strict=False)
    ]
    return lines[: len(steps)], lines[len(steps) :]


def _fenced(code: str) -> str:
    mark = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{mark}\n{code}\n{mark}"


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
