"""Joining two sets of changes to one file, line by line."""

from difflib import SequenceMatcher
from typing import NamedTuple


class _Change(NamedTuple):
    """One edit: the original's lines from `start` up to `end` become `lines`."""

    start: int
    end: int
    lines: list[bytes]

    def touches(self, other: "_Change") -> bool:
        return self.start <= other.end and other.start <= self.end


class Merged(NamedTuple):
    """A file with both sets of changes."""

    data: bytes
    # Whether any of their changes was left out, because ours is to the same lines.
    clashed: bool


def merge_lines(original: bytes, ours: bytes, theirs: bytes) -> Merged:
    # An editor may have changed every line ending, which is no change to the text.
    lines, our_lines, their_lines = (
        data.replace(b"\r\n", b"\n").split(b"\n") for data in (original, ours, theirs)
    )
    our_changes = _changes(lines, our_lines)
    offered = [change for change in _changes(lines, their_lines) if change not in our_changes]
    taken = [change for change in offered if not any(map(change.touches, our_changes))]
    for change in sorted(our_changes + taken, reverse=True):
        lines[change.start : change.end] = change.lines
    return Merged(b"\n".join(lines), clashed=taken != offered)


def _changes(old: list[bytes], new: list[bytes]) -> list[_Change]:
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [
        _Change(start, end, new[new_start:new_end])
        for kind, start, end, new_start, new_end in steps
        if kind != "equal"
    ]
