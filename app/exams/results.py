"""What comes out of a marked exam: a gradebook, feedback and item analysis."""

from collections.abc import Callable, Iterator
from pathlib import Path

from rung.app.common.files import write_whole
from rung.app.common.safe_text import safe_file_name
from rung.app.common.spreadsheet import write_table
from rung.app.exams.analysis import Analysis, analyse
from rung.app.exams.markbook import Markbook, total
from rung.app.exams.papers import Key, Seat
from rung.app.exams.scoring import Score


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
    title, first = book.key.title, book.key.seats[0]
    questions = [f"Q{number}" for number in range(1, len(first.items) + 1)]
    headers: dict[str, list[object]] = {
        "plain": ["id", "name", "total", "out of", "status", *questions],
        "canvas": ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        "moodle": ["ID number", title],
    }
    yield headers[form]
    for seat, scores in book.everyone():
        student, grade = seat.student, None if scores is None else total(seat, scores)
        if form == "canvas":
            yield [
                student.name,
                student.canvas_id,
                student.sis_id,
                student.login,
                student.section,
                grade,
            ]
        elif form == "moodle":
            yield [student.id, grade]
        else:
            status = "missing" if scores is None else "to mark" if grade is None else "marked"
            pairs = zip(scores or [], seat.items, strict=False)
            each = [None if s.share is None else round(s.share * d.points, 2) for s, d in pairs]
            out_of = sum(dealt.points for dealt in seat.items)
            yield [
                student.id,
                student.name,
                grade,
                out_of,
                status,
                *(each or [None] * len(questions)),
            ]


def _item_rows(analysis: Analysis) -> Iterator[list[object]]:
    estimates = [
        f"{name}{end}" for name in ("difficulty", "discrimination") for end in ("", " low", " high")
    ]
    yield ["card", "students", *estimates, "choices", "mistakes"]
    for card in analysis.cards:
        numbers = [
            None if n is None else round(n, 3) for n in (*card.difficulty, *card.discrimination)
        ]
        tallies = [
            "; ".join(f"{text} ({n})" for text, n in t) for t in (card.choices, card.mistakes)
        ]
        yield [card.card, card.students, *numbers, *tallies]
