"""What a course says about itself in course.toml."""

from typing import NamedTuple

from rung.content.model.problems import Problem


class Manifest(NamedTuple):
    """A course's id, title and needs."""

    id: str
    title: str = ""
    version: str = ""
    requires: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    # False when course.toml cannot be read, and so the id is only a guess.
    readable: bool = True
    # False when the id is only the name of its file or folder.
    declares_id: bool = False
