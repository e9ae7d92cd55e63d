"""Writing a report from a learner's collection."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import msgspec

from rung.app.authoring.check import library_versions
from rung.app.collection.card_versions import card_version
from rung.app.collection.collection import Collection
from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.exams.hand_ins import MAX_HAND_IN_BYTES, HandIn
from rung.app.homework.report import MAX_ANSWERS, Answer, Heading, Report, read_report
from rung.content.model.cards import CardKind, seed_of_rating
from rung.content.parsing.course import read_course
from rung.content.parsing.course_files import path_of
from rung.db.courses import CourseRow
from rung.db.events import events_of_course
from rung.scheduler.events import Context, Event, EventKind, in_force


def write_report(collection: Collection, row: CourseRow, student: str, out: Path) -> Report:
    if row in collection.missing:
        raise RungError(f"{path_of(row.location)} is missing, so its cards cannot be reported.")
    _require_room(out)
    course, today = read_course(path_of(row.location)), collection.today
    versions = {card.id: card_version(card, course.root) for _, card in course.cards()}
    kinds = {card.id: card.kind for _, card in course.cards()}
    schedules = [stored.schedule for stored in collection.cards(f'course:"{row.id}"')]
    report = Report(
        rung="report",
        format=1,
        course=course.manifest.id,
        student=student,
        written=date.fromordinal(today),
        cards=versions,
        libraries=library_versions(course.manifest.requires),
        overdue=sum((each.due_day or today) < today for each in schedules if not each.suspended),
        answers=sorted(_answers(collection, row, kinds, versions), key=lambda each: each.time),
    )
    data = msgspec.json.encode(report)
    if len(data) > MAX_HAND_IN_BYTES or len(report.answers) > MAX_ANSWERS:
        limits = f"{MAX_ANSWERS:,} answers and {MAX_HAND_IN_BYTES >> 20} MB"
        raise RungError(f"This history is too long to hand in: a report holds at most {limits}.")
    write_whole(out, data)
    return report


def _require_room(out: Path) -> None:
    if out.exists() and not (out.is_file() and out.stat().st_size == 0):
        try:
            read_report(HandIn(out), Heading)
        except RungError:
            raise RungError(f"{out} is there already and is no report: give a new name.") from None


def _answers(
    collection: Collection, row: CourseRow, kinds: dict[str, CardKind], versions: dict[str, int]
) -> Iterator[Answer]:
    histories: dict[str, list[Event]] = defaultdict(list)
    for name, event in events_of_course(collection.database, row.id):
        histories[name.partition("/")[2]].append(event)
    for card, history in histories.items():
        for event in in_force(history):
            # Answers that came with an imported deck were not given here.
            if event.kind != EventKind.ANSWER or event.passed is None or not event.sequence:
                continue
            seed, version = event.seed, event.card_version or None
            if seed is None and version is None and card in kinds:
                # As on the home screen, such a rating goes by the card as it is in this copy.
                seed, version = seed_of_rating(kinds[card]), versions[card]
            yield Answer(
                card,
                date.fromordinal(event.day),
                event.time_ms,
                bool(event.passed),
                Context(event.context or Context.REVIEW),
                bool(event.override),
                seed,
                event.given,
                version,
            )
