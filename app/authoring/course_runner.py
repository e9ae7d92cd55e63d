"""An author's workbench: a course straight from its files, with nothing recorded."""

from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rung.app.collection.collection import DATABASE
from rung.app.questions.pose import pose
from rung.app.questions.questions import Question
from rung.content.model.cards import Card
from rung.content.parsing.course_files import is_bundled, location_of
from rung.db import reading
from rung.db.database import Database

if TYPE_CHECKING:
    from rung.app.sandbox.runner import Runner, SharingRunner
    from rung.app.sandbox.workers import Workers


class CourseRunner:
    def __init__(self, root: Path, home: Path, trust: bool) -> None:
        self.root, self.home = root, home
        self.trusted = trust or _is_trusted(location_of(root), home)

    @cached_property
    def workers(self) -> "Workers":
        from rung.app.sandbox.workers import Workers

        return Workers(private=[self.home])

    def runner(self) -> "Runner":
        from rung.app.sandbox.runner import Runner

        return Runner(self.workers, self.root, self.trusted)

    def sharing_runner(self) -> "closing[SharingRunner]":
        from rung.app.sandbox.runner import SharingRunner

        return closing(SharingRunner(self.workers, self.root, self.trusted))

    def pose(self, card: Card, seed: int) -> Question:
        return pose(card, seed, self.runner)

    def close(self) -> None:
        if "workers" in self.__dict__:
            self.workers.close()


def _is_trusted(location: str, home: Path) -> bool:
    """Creates no database where there is none."""
    if is_bundled(location) or not (home / DATABASE).exists():
        return is_bundled(location)
    with closing(Database(home / DATABASE)) as database:
        return reading.is_trusted(database.sqlite, location)
