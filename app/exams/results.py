"""What comes out of a marked exam: a gradebook, feedback and item analysis."""

from collections.abc import Callable, Iterator
from pathlib import Path

from rung.app.common.files import write_whole
from rung.app.common.safe_text import safe_file_name
from rung.app.common.spreadsheet import write_table
from rung.app.common.words import tally
from rung.app.exams.analysis import Analysis, analyse
from rung.app.exams.corrections import lines_up, points_changed
from rung.app.exams.findings import overtimes
from rung.app.exams.gradebooks import Site, write_upload
from rung.app.exams.markbook import Markbook, exam_file, total
from rung.app.exams.papers import Key, Seat
from rung.app.questions.score import Score
from rung.content.parsing.course import read_course
from rung.content.parsing.course_files import path_of
from rung.content.parsing.document import draws_of


def write_results(
    book: Markbook, site: Site | None, feedback: Callable[[Key, Seat, list[Score]], str]
) -> tuple[Path, Analysis, list[str]]:
    """`feedback` gives the text of one student's report. The list is of warnings."""
    gradebook = book.folder / (f"gradebook-{site}.csv" if site else "gradebook.csv")
    warnings = _unused_points(book) + list(map(str, overtimes(book)))
    # Reweighting a card that only some students drew leaves their papers out of another total.
    totals = {seat.out_of for seat in book.counted_seats()}
    scale = None if len(totals) == 1 else round(sum(place.points for place in book.places), 6)
    if scale:
        warnings.append(
            f"The papers are out of different totals, so grades are scaled to {scale:g}."
        )
    if site:
        grades = ((seat.student, _grade(seat, scores, scale)) for seat, scores in book.everyone())
        warnings += write_upload(gradebook, site, book.key.title, scale or max(totals), grades)
    else:
        write_table(gradebook, _gradebook(book, scale))
    for seat, scores in book.everyone():
        if scores is not None:
            text = feedback(book.key, seat, scores)
            path = book.folder / "feedback" / f"{safe_file_name(seat.student.id)}.txt"
            write_whole(path, text.encode(), durable=False)
    analysis = analyse(book.everyone())
    write_table(book.folder / "items.csv", _item_rows(analysis))
    return gradebook, analysis, warnings


def _unused_points(book: Markbook) -> list[str]:
    root = path_of(book.key.course)
    document = exam_file(read_course(root), book.key) if root.exists() else None
    if not document or not points_changed(book, draws_of(document)):
        return []
    step = "mark again" if lines_up(book, draws_of(document)) else "use `rung exam adjust`"
    return [f"{document.file} gives other points than these results have. To use them, {step}."]


def _grade(seat: Seat, scores: list[Score] | None, scale: float | None = None) -> float | None:
    grade = None if scores is None else total(seat, scores)
    return round(grade * scale / seat.out_of, 2) if grade and scale else grade


def _gradebook(book: Markbook, scale: float | None) -> Iterator[list[object]]:
    """A grade is blank, never 0, for a student who is missing or not yet fully marked."""
    questions = [f"Q{n + 1}" for n in range(len(book.places))]
    yield ["id", "name", "total", "out of", "status", *questions, *(["scaled"] if scale else [])]
    for seat, scores in book.everyone():
        student, grade = seat.student, _grade(seat, scores)
        row = [student.id, student.name, grade, seat.out_of, *_status_and_points(seat, scores)]
        yield [*row, _grade(seat, scores, scale)] if scale else row


def _status_and_points(seat: Seat, scores: list[Score] | None) -> list[object]:
    if scores is None:
        return ["missing", *(None for _ in seat.items)]
    points = [
        None if score.share is None else round(score.share * dealt.points, 2)
        for score, dealt in zip(scores, seat.items, strict=True)
    ]
    return ["to mark" if total(seat, scores) is None else "marked", *points]


def _item_rows(analysis: Analysis) -> Iterator[list[object]]:
    difficulty = ["difficulty", "difficulty low", "difficulty high"]
    discrimination = ["discrimination", "discrimination low", "discrimination high"]
    yield ["card", "students", *difficulty, *discrimination, "choices", "mistakes"]
    for card in analysis.cards:
        estimates = (*card.difficulty, *card.discrimination)
        numbers = [None if number is None else round(number, 3) for number in estimates]
        yield [card.card, card.students, *numbers, tally(card.choices), tally(card.mistakes)]
