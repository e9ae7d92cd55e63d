"""An exam's folder: its key, each student's scores, and the marks and weights given by hand."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.exams.papers import KEY_FILE, Key, Paper, Seat, load
from rung.app.questions.score import Score
from rung.content.model.exam import Draw, places_of
from rung.content.parsing.course import Course
from rung.content.parsing.document import Document
from rung.content.parsing.exam import is_shared_file

Stored = TypeVar("Stored")

_FURTHER_CASES_FILE = "cases.json"
WEIGHTS_FILE = "weights.json"


class Marked(Struct):
    """One student's scores from automatic marking."""

    # A digest of each answer, to know it again.
    answers: list[str]
    scores: list[Score]
    # By the student's own clock: with the paper open, and from its opening to its last save.
    seconds_used: float = 0.0
    seconds_in_all: float = 0.0
    # Whether the file was known to be finished.
    finished: bool = False
    # By card, its version in the course when these scores were given.
    versions: dict[str, int] = {}


class Mark(Struct):
    """A mark that a person gave. It stands until the answer itself changes."""

    # The digest of the answer that it was given to.
    answer: str
    share: float
    ticked: list[int] = []
    comment: str = ""
    # False for the ordinary marking of an answer that needs a person.
    is_correction: bool = False


class Weights(Struct):
    """How the questions' worth has been changed since the papers were built."""

    # The points of each card that was reweighted; 0 drops it.
    cards: dict[str, float] = {}
    # As the exam's file had them when its points last changed.
    draws: list[Draw] = []


class Markbook:
    """The files in an exam's folder, read and written by student.

    Its key gives each question's worth with the weights applied, so it is never to be saved.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.parent if folder.name == KEY_FILE else folder
        self.key = load(self.folder / KEY_FILE, Key)
        # A draw of one for each place on a paper. An older key has only their points.
        self.first_places = places_of(self.key.draws) or [
            Draw("", 1, dealt.points) for dealt in self.key.seats[0].items
        ]
        self.read_weights()

    @property
    def places(self) -> list[Draw]:
        """What each place on a paper is worth now, unless its card was reweighted."""
        return places_of(self.weights.draws) or self.first_places

    def read_weights(self) -> None:
        self.weights = self._read(self.folder / WEIGHTS_FILE, Weights) or Weights()
        places = self.places
        for seat in self.key.seats:
            for dealt, place in zip(seat.items, places, strict=True):
                dealt.points = self.weights.cards.get(dealt.card, place.points)
                dealt.partial = place.partial

    def save_weights(self, weights: Weights) -> None:
        write_whole(self.folder / WEIGHTS_FILE, msgspec.json.encode(weights))
        self.read_weights()

    def counted_seats(self) -> list[Seat]:
        """One for each student: their latest paper that was handed in, or else their first."""
        seats: dict[str, Seat] = {}
        for seat in self.key.seats:
            if seat.attempt == 1 or self._path("scores", seat).exists():
                seats[seat.student.id] = seat
        return list(seats.values())

    def scored(self, seat: Seat) -> Marked | None:
        """The scores from automatic marking, or None if nothing was handed in."""
        return self._read(self._path("scores", seat), Marked)

    def save_scores(self, seat: Seat, marked: Marked) -> None:
        write_whole(self._path("scores", seat), msgspec.json.encode(marked), durable=False)

    def marks(self, seat: Seat, marked: Marked) -> dict[int, Mark]:
        marks = self._read(self._path("marks", seat), dict[int, Mark]) or {}
        return {at: mark for at, mark in marks.items() if mark.answer == marked.answers[at]}

    def give(self, seat: Seat, position: int, mark: Mark | None) -> None:
        """Save a person's mark, apart from the scores so that marking again keeps it.

        None takes it back.
        """
        path = self._path("marks", seat)
        marks = self._read(path, dict[int, Mark]) or {}
        if mark:
            marks[position] = mark
        else:
            marks.pop(position, None)
        write_whole(path, msgspec.json.encode(marks))

    def final(self, seat: Seat) -> list[Score] | None:
        """The scores as they count, with the marks given by hand in place."""
        if not (marked := self.scored(seat)):
            return None
        for dealt, score in zip(seat.items, marked.scores, strict=True):
            score.share = dealt.counted(score.share)
        for position, mark in self.marks(seat, marked).items():
            marked.scores[position].share = mark.share
            marked.scores[position].comment = mark.comment
        return marked.scores

    def everyone(self) -> Iterator[tuple[Seat, list[Score] | None]]:
        return ((seat, self.final(seat)) for seat in self.counted_seats())

    def paper_path(self, seat: Seat) -> Path:
        return self.folder / "papers" / f"{seat.file_stem}.paper.json"

    def minutes(self, seat: Seat) -> int:
        """The time that this paper allows, or 0 if it has no limit that is known."""
        if seat.minutes is not None:
            return seat.minutes
        try:
            return load(self.paper_path(seat), Paper).minutes
        except RungError:
            return 0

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
        if (document := exam_file(course, self.key)) and (plan := document.front_matter.plan):
            return list(plan.files)
        raise RungError(
            f"To tell which files students had, put a paper in {self.folder / 'papers'}."
        )

    def _path(self, kind: str, seat: Seat) -> Path:
        return self.folder / kind / f"{seat.file_stem}.json"

    def _read(self, path: Path, shape: type[Stored]) -> Stored | None:
        try:
            return msgspec.json.decode(path.read_bytes(), type=shape)
        except FileNotFoundError:
            return None
        except msgspec.MsgspecError as error:
            raise RungError(f"{path} is damaged: {error}") from None


def exam_file(course: Course, key: Key) -> Document | None:
    """The file that the key's papers were built from, if it is still there."""
    for document in course.documents:
        matter = document.front_matter
        is_it = matter.exam == key.exam if key.exam else key.title in (matter.title, matter.exam)
        if matter.plan and is_it:
            return document
    return None


def total(seat: Seat, scores: list[Score]) -> float | None:
    """None while any answer that is worth something waits for a mark."""
    pairs = list(zip(scores, seat.items, strict=True))
    if any(score.share is None and dealt.points for score, dealt in pairs):
        return None
    return round(sum((score.share or 0) * dealt.points for score, dealt in pairs), 2)
