"""The comments by which nbgrader and otter tell a cell's solution from what students are given."""

import re

from rung.app.common.errors import RungError

# nbgrader looks for these words anywhere in a line.
_BEGIN_SOLUTION = re.compile(r"BEGIN SOLUTION( NO PROMPT)?")
_END_SOLUTION = "END SOLUTION"
_SOLUTION_LINE = re.compile(r"# ?SOLUTION( NO PROMPT)?\s*$")
_SEED = re.compile(r"# SEED\s*$")
_TARGET = re.compile(r"\s*(?:[\w.,* ]|\[[^\]]*\])+=(?!=)")
_ONLY_A_MARK = re.compile(r"(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS)|^\s*## solution ##\s*$")


def has_solution(source: str) -> bool:
    lines = source.split("\n")
    return any(_BEGIN_SOLUTION.search(line) or _SOLUTION_LINE.search(line) for line in lines)


def split_region(source: str, name: str) -> tuple[str, str]:
    """The lines outside every pair of lines such as BEGIN MARK SCHEME and its END, and inside."""
    outside: list[str] = []
    inside: list[str] = []
    lines = outside
    for line in source.split("\n"):
        if f"BEGIN {name}" in line:
            lines = inside
        elif f"END {name}" in line:
            lines = outside
        else:
            lines.append(line)
    return "\n".join(outside), "\n".join(inside)


def solved(source: str) -> str:
    """The cell as its teacher runs it, without the marks."""
    lines = split_region(source, "PROMPT")[0].split("\n")
    return "\n".join(
        _SEED.sub("", _SOLUTION_LINE.sub("", line)).rstrip()
        for line in lines
        if not _ONLY_A_MARK.search(line)
    ).strip("\n")


def unsolved(source: str) -> str:
    """The cell as a student gets it, with `...` where a solution was."""
    kept = []
    is_inside = False
    for line in source.split("\n"):
        margin = line[: len(line) - len(line.lstrip())]
        if begin := _BEGIN_SOLUTION.search(line):
            is_inside = True
            if not begin[1]:
                kept.append(f"{margin}...")
        elif _END_SOLUTION in line:
            is_inside = False
        elif is_inside or _ONLY_A_MARK.search(line) or re.search("# (BEGIN|END) PROMPT", line):
            continue
        elif not (mark := _SOLUTION_LINE.search(line)):
            kept.append(_SEED.sub("", line).rstrip())
        elif not mark[1]:
            target = _TARGET.match(line)
            kept.append(f"{target[0]} ..." if target else f"{margin}...")
    if is_inside:
        raise RungError("its BEGIN SOLUTION has no END SOLUTION")
    return "\n".join(kept).strip("\n")
