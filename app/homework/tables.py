"""A class's results as data: for scripts, for spreadsheets, and for a course site."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rung.app.common.spreadsheet import write_table
from rung.app.common.words import tally
from rung.app.exams.gradebooks import Site, write_upload
from rung.app.homework.card_results import COMMONEST, CardResult
from rung.app.homework.class_results import ClassResults
from rung.app.homework.rulings import Ruling
from rung.app.homework.standing import Standing

_PASSES = (
    Ruling.VERIFIED,
    Ruling.SELF_REPORTED,
    Ruling.REJECTED,
    Ruling.EXCUSED,
    Ruling.UNCONFIRMED,
)
_FULL_MARKS = 100


def class_json(results: ClassResults) -> dict[str, Any]:
    students = [
        _student(standing)
        | {
            "retention_by_topic": {k: v.rate for k, v in standing.retained_by_topic.items()},
            "homework": [
                {"due": str(deadline.due), **done._asdict()}
                for deadline, done in zip(results.deadlines, standing.completions, strict=True)
            ],
            "doubts": [
                each._asdict() | {"ruling": each.ruling.name.lower(), "day": str(each.day)}
                for each in standing.doubts
            ],
        }
        for standing in results.standings
    ]
    return {
        "students": students,
        "cards": list(map(_card, results.cards)),
        "missing": [student.id for student in results.missing],
        "deadlines": [
            {"due": str(each.due), "titles": each.titles, "cards": len(each.cards)}
            for each in results.deadlines
        ],
        "rerun": results.rerun,
        "foreign": results.foreign,
        "unreadable": results.unreadable,
        "notices": results.notices,
    }


def write_tables(results: ClassResults, folder: Path) -> list[Path]:
    paths = [folder / "students.csv", folder / "cards.csv"]
    write_table(paths[0], _student_rows(results))
    write_table(paths[1], _card_rows(results))
    return paths


def write_uploads(results: ClassResults, folder: Path, site: Site) -> tuple[list[Path], list[str]]:
    """A file for each deadline that has come, so that one upload never overwrites another's."""
    paths, warnings = [], []
    for position, deadline in enumerate(results.deadlines):
        if deadline.due > results.today:
            warnings.append(f"There is no upload yet for the homework due on {deadline.due}.")
            continue
        paths.append(folder / f"gradebook-{site}-{deadline.due}.csv")
        grades = [(each.student, each.completions[position].grade) for each in results.standings]
        grades += [(student, None) for student in results.missing]
        title = f"{results.title} homework {deadline.due}"
        warnings += write_upload(paths[-1], site, title, _FULL_MARKS, grades)
    return paths, warnings


def _student(standing: Standing) -> dict[str, Any]:
    return {
        "id": standing.student.id,
        "name": standing.student.name,
        "status": standing.status,
        "written": str(standing.written),
        "last_studied": standing.last_studied and str(standing.last_studied),
        "overdue": standing.overdue,
        "retention": standing.retained.rate,
        **{ruling.name.lower(): standing.rulings[ruling] for ruling in _PASSES},
        "changed": standing.changed,
    }


def _card(result: CardResult) -> dict[str, Any]:
    mistakes = result.mistakes.most_common(COMMONEST)
    wrong = result.wrong_answers.most_common(COMMONEST)
    return {
        "id": result.card.id,
        "topic": result.topic,
        "students": result.students,
        "pass_rate": result.passed.rate,
        "changed": result.changed,
        "mistakes": [{"message": text, "students": count} for text, count in mistakes],
        "wrong_answers": [{"answer": text, "students": count} for text, count in wrong],
    }


def _student_rows(results: ClassResults) -> Iterator[list[object]]:
    figures = ["written", "last_studied", "overdue", "retention"]
    figures += [*(ruling.name.lower() for ruling in _PASSES), "changed"]
    columns = ["id", "name", "status", *figures]
    yield [*columns, *(f"homework {deadline.due}" for deadline in results.deadlines)]
    for standing in results.standings:
        row = _student(standing)
        yield [*(row[column] for column in columns), *(each.grade for each in standing.completions)]
    for student in results.missing:
        yield [student.id, student.name, "missing", *[None] * len(figures + results.deadlines)]


def _card_rows(results: ClassResults) -> Iterator[list[object]]:
    columns = ["id", "topic", "students", "pass_rate", "changed"]
    yield [*columns, "mistakes", "wrong_answers"]
    for result in results.cards:
        row = _card(result)
        tallies = (tally(c.most_common(COMMONEST)) for c in (result.mistakes, result.wrong_answers))
        yield [*(row[column] for column in columns), *tallies]
