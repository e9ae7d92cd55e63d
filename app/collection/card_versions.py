"""A card's version: a number that changes with anything that decides whether an answer is right.

It is logged with each answer, so that a regrade can tell a changed card from a false pass.
"""

import re
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from rung.app.common.digest import digest
from rung.content.model.cards import Card

# Few enough that any program can read the number from JSON.
_HEXADECIMAL_DIGITS = 12
_ROLES_THAT_DO_NOT_GRADE = ("mistake", "figure")


def card_version(card: Card, course: Path, given: str | None = None) -> int:
    """If the answer `given` is code, it also covers the course's files that this code uses."""
    scripts = tuple(s.wherever() for s in card.scripts if s.role not in _ROLES_THAT_DO_NOT_GRADE)
    graded = replace(
        card, line=0, hints=(), why="", tags=(), sibling="", review=True, scripts=scripts
    )
    sources = [script.source for script in scripts]
    if given and card.kind == "code":
        sources.append(given)
    shared = ""
    if sources and _name_shared_files(sources, course):
        from rung.app.collection.reached_files import reached_digest  # noqa: PLC0415 (slow)

        shared = reached_digest(course, "\n".join(sources))
    return int(digest(msgpack.encode(graded).hex(), shared)[:_HEXADECIMAL_DIGITS], 16)


def uses_shared_files(card: Card, course: Path) -> bool:
    return _name_shared_files([script.source for script in card.scripts], course)


def _name_shared_files(sources: list[str], course: Path) -> bool:
    """Errs towards yes: a script that names the folder data, or anything in lib, is enough."""
    names = [path.stem for path in course.glob("lib/[!._]*")]
    if (course / "data").is_dir():
        names.append("data")
    return any(not set(re.findall(r"\w+", source)).isdisjoint(names) for source in sources)
