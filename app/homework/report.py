"""The file that a student hands in: their answers in one course, and nothing else."""

from datetime import date
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from rung.app.common.errors import RungError
from rung.app.exams.hand_ins import HandIn
from rung.app.questions.kinds import MAX_SEED
from rung.scheduler.events import Context

MAX_ANSWERS = 100_000
_Name = Annotated[str, Meta(max_length=300)]
_Count = Annotated[int, Meta(ge=0, lt=2**53)]


class Answer(Struct, frozen=True, omit_defaults=True, gc=False):
    """One logged answer. Only a rerun can say whether to believe `passed`."""

    card: _Name
    # The student's study day, and milliseconds since 1970.
    day: date
    time: _Count
    passed: bool
    # In a review, a lesson or a practice test, or as another try at a card that was just missed.
    context: Context = Context.REVIEW
    override: bool = False
    # None for `rung rate` on a card that Rung grades, which does no homework.
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] | None = None
    given: str | None = None
    # The card's version when it was answered, if that is known. 0 is none.
    version: _Count | None = None


class Heading(Struct, kw_only=True):
    """As much of a report as says whose it is, and for what."""

    rung: Literal["report"]
    format: Literal[1]
    course: _Name
    student: _Name
    written: date
    # The version of each card in the student's copy of the course.
    cards: dict[str, int]


class Report(Heading, kw_only=True):
    """A student's progress in one course."""

    libraries: dict[_Name, _Name]
    # Cards whose review was due before the day that it was written.
    overdue: _Count
    answers: Annotated[list[Answer], Meta(max_length=MAX_ANSWERS)]


Part = TypeVar("Part", bound=Heading)


def read_report(file: HandIn, part: type[Part]) -> Part:
    try:
        return msgspec.json.decode(file.read().decode("utf-8-sig"), type=part)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise RungError(f"{file}: it is damaged, or is no report ({str(error)[:100]})") from None
    except RungError as error:
        raise RungError(f"{file}: {error}") from None
