"""An exam's folder: its key, each student's scores, and the marks given by hand."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.common.safe_text import safe_file_name
from rung.app.exams.papers import KEY_FILE, Key, Paper, Seat, load
from rung.app.questions.score import Score
from rung.content.parsing.course import Course
from rung.content.parsing.exam import is_shared_file

Stored = TypeVar("Stored")

_FURTHER_CASES_FILE = "cases.json"


class Marked(Struct):
    """One student's scores from automatic marking."""

    # A digest of each answer, to know it again.
    answers: list[str]
    scores: list[Score]


class Mark(Struct):
    """A mark that a person gave. It stands until the answer itself changes."""

    # The digest of the answer that it was given to.
    answer: str
    share: float
    ticked: list[int] = []


class Markbook:
    """The files in an exam's folder, read and written by student."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.parent if folder.name == KEY_FILE else folder
        self.key = load(self.folder / KEY_FILE, Key)

    def scored(self, seat: Seat) -> Marked | None:
        """The scores from automatic marking, or None if nothing was handed in."""
        return self._read(self._path("scores", seat), Marked)

    def save_scores(self, seat: Seat, marked: Marked) -> None:
        write_whole(self._path("scores", seat), msgspec.json.encode(marked), durable=False)

    def marks(self, seat: Seat, marked: Marked) -> dict[int, Mark]:
        marks = self._read(self._path("marks", seat), dict[int, Mark]) or {}
        return {at: mark for at, mark in marks.items() if mark.answer == marked.answers[at]}

    def give(self, seat: Seat, position: int, mark: Mark) -> None:
        """Save a person's mark, apart from the scores so that marking again keeps it."""
        path = self._path("marks", seat)
        marks = self._read(path, dict[int, Mark]) or {}
        write_whole(path, msgspec.json.encode(marks | {position: mark}))

    def final(self, seat: Seat) -> list[Score] | None:
        """The scores, with the marks given by hand in place."""
        if not (marked := self.scored(seat)):
            return None
        for position, mark in self.marks(seat, marked).items():
            marked.scores[position].share = mark.share
        return marked.scores

    def everyone(self) -> Iterator[tuple[Seat, list[Score] | None]]:
        return ((seat, self.final(seat)) for seat in self.key.seats)

    def further_cases(self) -> dict[str, int]:
        """How many further cases each code card had when it was first marked."""
        return self._read(self.folder / _FURTHER_CASES_FILE, dict[str, int]) or {}

    def note_further_cases(self, card: str, count: int) -> None:
        """The number depends on the machine's speed, and a regrade must not move with that."""
        counts = self.further_cases() | {card: count}
        write_whole(self.folder / _FURTHER_CASES_FILE, msgspec.json.encode(counts), durable=False)

    def given_files(self, course: Course) -> list[str]:
        """The files of lib/ and data/ that the papers carry."""
        if self.key.files is not None:
            return self.key.files
        # A key from before 0.3 does not say.
        for path in (self.folder / "papers").glob("*.paper.json"):
            return [name for name in load(path, Paper).files if is_shared_file(name)]
        for matter in (document.front_matter for document in course.documents):
            if matter.plan and self.key.title in (matter.title, matter.exam):
                return list(matter.plan.files)
        raise RungError(
            f"To tell which files students had, put a paper in {self.folder / 'papers'}."
        )

    def _path(self, kind: str, seat: Seat) -> Path:
        return self.folder / kind / f"{safe_file_name(seat.student.id)}.json"

    def _read(self, path: Path, shape: type[Stored]) -> Stored | None:
        try:
            return msgspec.json.decode(path.read_bytes(), type=shape)
        except FileNotFoundError:
            return None
        except msgspec.MsgspecError as error:
            raise RungError(f"{path} is damaged: {error}") from None


def total(seat: Seat, scores: list[Score]) -> float | None:
    """None while any answer waits for a mark."""
    if any(score.share is None for score in scores):
        return None
    earned = (
        (score.share or 0) * dealt.points for score, dealt in zip(scores, seat.items, strict=True)
    )
    return round(sum(earned), 2)
