"""What comes out of a marked exam: a gradebook, feedback and item analysis."""

from collections.abc import Callable, Iterator
from pathlib import Path

from rung.app.common.files import write_whole
from rung.app.common.safe_text import safe_file_name
from rung.app.common.spreadsheet import write_table
from rung.app.exams.analysis import Analysis, analyse
from rung.app.exams.markbook import Markbook, total
from rung.app.exams.papers import Key, Seat
from rung.app.questions.score import Score


def write_results(
    book: Markbook, form: str, feedback: Callable[[Key, Seat, list[Score]], str]
) -> tuple[Path, Analysis]:
    """`feedback` gives the text of one student's report."""
    gradebook = book.folder / ("gradebook.csv" if form == "plain" else f"gradebook-{form}.csv")
    write_table(gradebook, _gradebook(book, form))
    for seat, scores in book.everyone():
        if scores is not None:
            text = feedback(book.key, seat, scores)
            path = book.folder / "feedback" / f"{safe_file_name(seat.student.id)}.txt"
            write_whole(path, text.encode(), durable=False)
    analysis = analyse(book.everyone())
    write_table(book.folder / "items.csv", _item_rows(analysis))
    return gradebook, analysis


def _gradebook(book: Markbook, form: str) -> Iterator[list[object]]:
    """A grade is blank, never 0, for a student who is missing or not yet fully marked."""
    if form == "canvas":
        yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", book.key.title]
    elif form == "moodle":
        yield ["ID number", book.key.title]
    else:
        questions = [f"Q{n + 1}" for n in range(len(book.key.seats[0].items))]
        yield ["id", "name", "total", "out of", "status", *questions]
    for seat, scores in book.everyone():
        student = seat.student
        grade = None if scores is None else total(seat, scores)
        if form == "canvas":
            ids = [student.canvas_id, student.sis_id, student.login]
            yield [student.name, *ids, student.section, grade]
        elif form == "moodle":
            yield [student.id, grade]
        else:
            out_of = sum(dealt.points for dealt in seat.items)
            yield [student.id, student.name, grade, out_of, *_status_and_points(seat, scores)]


def _status_and_points(seat: Seat, scores: list[Score] | None) -> list[object]:
    if scores is None:
        return ["missing", *(None for _ in seat.items)]
    points = [
        None if score.share is None else round(score.share * dealt.points, 2)
        for score, dealt in zip(scores, seat.items, strict=True)
    ]
    return ["to mark" if None in points else "marked", *points]


def _item_rows(analysis: Analysis) -> Iterator[list[object]]:
    difficulty = ["difficulty", "difficulty low", "difficulty high"]
    discrimination = ["discrimination", "discrimination low", "discrimination high"]
    yield ["card", "students", *difficulty, *discrimination, "choices", "mistakes"]
    for card in analysis.cards:
        estimates = (*card.difficulty, *card.discrimination)
        numbers = [None if number is None else round(number, 3) for number in estimates]
        yield [card.card, card.students, *numbers, _tally(card.choices), _tally(card.mistakes)]


def _tally(counts: list[tuple[str, int]]) -> str:
    return "; ".join(f"{text} ({count})" for text, count in counts)
