"""Which papers a build must add, and whether they can join those that are there."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rung.app.common.errors import RungError
from rung.app.common.words import did_you_mean
from rung.app.exams.corrections import follow_points, points_changed
from rung.app.exams.markbook import Markbook, exam_file
from rung.app.exams.roster import Student
from rung.content.parsing.course import Course
from rung.content.parsing.course_files import path_of
from rung.content.parsing.document import Document, draws_of


class Wanted(NamedTuple):
    """A paper that is to be built."""

    student: Student
    attempt: int = 1
    # The notes that it should not ask, if it can help it.
    avoid: frozenset[str] = frozenset()


def wanted_papers(
    book: Markbook | None, students: list[Student], make_ups: Sequence[str]
) -> list[Wanted]:
    ids = [student.id for student in students]
    for student_id in make_ups:
        if student_id not in ids:
            hint = did_you_mean(student_id, ids) or "."
            raise RungError(f'Nobody on the roster has the id "{student_id}"{hint}')
    if not book:
        if make_ups:
            raise RungError("A make-up paper joins an exam: give that exam's folder as --out.")
        return [Wanted(student) for student in students]
    cards, earlier = book.key.cards, defaultdict(list)
    for seat in book.key.seats:
        earlier[seat.student.id].append(seat)
    dropped = [card for card, points in book.weights.cards.items() if not points]
    wanted = []
    for student in students:
        seats = earlier[student.id]
        if not seats or student.id in make_ups:
            seen = [dealt.card for seat in seats for dealt in seat.items]
            avoid = frozenset(cards[card].note for card in seen + dropped)
            wanted.append(Wanted(student, len(seats) + 1, avoid))
    return wanted


def join_build(
    book: Markbook, course: Course, document: Document, wanted: list[Wanted], roster: list[Student]
) -> list[str]:
    """Refuses papers that could not share a gradebook with the others, and gives warnings."""
    key, built_from = book.key, path_of(book.key.course)
    held = f'{book.folder} holds "{key.title}"'
    if built_from != course.root and built_from.exists():
        raise RungError(f"{held}, built from {built_from}: give that course, or a new folder.")
    draws, warnings = draws_of(document), []
    if exam_file(course, key) is document:
        if points_changed(book, draws) and not follow_points(book, draws):
            warnings.append("The exam's points have changed, and now count so on every paper.")
    elif not wanted or any(each.attempt == 1 for each in wanted):
        raise RungError(f"{held}, and another exam can only give its students a --make-up.")
    elif _shared_name(exam_file(course, key)) != _shared_name(document):
        raise RungError(f'{held}, and a make-up must draw "from" the same course as it does.')
    if points_changed(book, draws):
        points = ", ".join(f"{place.points:g}" for place in book.places)
        raise RungError(
            f"{held}, whose questions are worth {points}. New papers must have the same points "
            f"and partial credit in the same order, and {document.file} does not give that."
        )
    return warnings + _roster_warnings(book, wanted, roster)


def _shared_name(document: Document | None) -> str:
    plan = document.front_matter.plan if document else None
    return plan.shared_course if plan else ""


def _roster_warnings(book: Markbook, wanted: list[Wanted], roster: list[Student]) -> list[str]:
    latest = {seat.student.id: seat for seat in book.key.seats}
    listed, building = {student.id for student in roster}, {each.student.id for each in wanted}
    # A spreadsheet drops an id's leading zeros, which makes an old row look new.
    gone = {seat.student.name: seat.student for id_, seat in latest.items() if id_ not in listed}
    warnings = []
    for student in roster:
        seat = latest.get(student.id)
        if not seat and student.name and student.name in gone:
            warnings.append(
                f"{student} is taken to be new, though {gone[student.name]} has a paper."
            )
        elif seat and student.id not in building and _has_other_time(student, book.minutes(seat)):
            warnings.append(
                f"{student} has {student.minutes} minutes on the roster, but their paper is "
                f"unchanged. --make-up {student.id} builds one with that time."
            )
    return warnings


def _has_other_time(student: Student, on_paper: int) -> bool:
    return bool(student.minutes and on_paper) and student.minutes != on_paper
