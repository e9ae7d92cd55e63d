"""Regrading a folder of submissions. Nothing in one is believed except its answers."""

from collections import defaultdict
from dataclasses import dataclass, field

from rung.app.authoring.check import library_versions
from rung.app.authoring.course_runner import CourseRunner
from rung.app.collection.card_versions import card_version
from rung.app.common.digest import digest
from rung.app.common.errors import RungError
from rung.app.common.parallel import OnProgress
from rung.app.common.words import counted
from rung.app.exams.corrections import corrections, follow_points
from rung.app.exams.findings import Finding, make_ups, overtimes, seconds_in_all
from rung.app.exams.hand_ins import HandIn
from rung.app.exams.markbook import Markbook, Marked, exam_file
from rung.app.exams.papers import Seat, Submission, load
from rung.app.exams.scoring import score
from rung.app.exams.shared_course import runner_for_both, shared_course
from rung.app.exams.shared_questions import SharedQuestions
from rung.app.questions.given_files import given_files
from rung.app.sandbox.runner import Runner
from rung.content.parsing.course import read_course
from rung.content.parsing.document import draws_of

KEPT = " (the scores from an earlier marking are kept)"
_MOST_NAMED = 3


@dataclass
class MarkingReport:
    """What a marking found."""

    marked: int = 0
    # Answers that wait for a person.
    waiting: int = 0
    missing: list[Finding] = field(default_factory=list)
    unfinished: list[Finding] = field(default_factory=list)
    duplicate: list[Finding] = field(default_factory=list)
    foreign: list[Finding] = field(default_factory=list)
    unreadable: list[Finding] = field(default_factory=list)
    overtime: list[Finding] = field(default_factory=list)
    flagged: list[Finding] = field(default_factory=list)
    changed: list[Finding] = field(default_factory=list)
    make_ups: list[Finding] = field(default_factory=list)
    corrections: list[Finding] = field(default_factory=list)
    libraries: list[Finding] = field(default_factory=list)


def mark_submissions(
    book: Markbook,
    files: list[HandIn],
    course_runner: CourseRunner,
    progress: OnProgress,
    practice: bool = False,
) -> MarkingReport:
    """Students' code has only the files that their papers had; in `practice`, the course's."""
    key, report = book.key, MarkingReport()
    course = read_course(course_runner.root)
    document = None if practice else exam_file(course, key)
    other = shared_course(course, document)
    courses = [other, course] if other else [course]
    cards = {card.id: card for each in courses for _, card in each.cards()}
    chosen = _sort_out(book, files, report)
    requires = tuple(name for each in courses for name in each.manifest.requires)
    report.libraries = [
        Finding(f"{name} is {now}, but was {key.versions[name]} when the papers were built")
        for name, now in library_versions(requires).items()
        if key.versions.get(name, now) != now
    ]
    report.flagged = [
        Finding(f"#{name} is broken or gone in the course, so its scores are as before")
        for name in key.cards
        if name not in cards and book.weights.cards.get(name) != 0
    ]
    if document:
        report.flagged += follow_points(book, draws_of(document))
    elif key.exam:
        report.flagged.append(Finding(f'the exam "{key.exam}" is broken or gone in the course'))

    def mark(job: tuple[Seat, HandIn], runner: Runner) -> tuple[Seat, Marked | None, Marked]:
        seat, path = job
        submission, before = load(path, Submission), book.scored(seat)
        times = submission.seconds_used, seconds_in_all(submission)
        after = Marked(list(map(digest, submission.answers)), [], *times, submission.finished)
        after.versions = {
            each.card: versions[each.card] for each in seat.items if each.card in cards
        }
        for position, (dealt, answer) in enumerate(
            zip(seat.items, submission.answers, strict=True)
        ):
            same = before and before.answers[position] == after.answers[position]
            earlier = before.scores[position] if before and same else None
            now, original = cards.get(dealt.card), key.as_built(seat, dealt.card)
            after.scores.append(score(dealt, answer, now, original, earlier, runner, shared))
        return seat, before, after

    with (
        runner_for_both(course_runner, course, other) as both,
        given_files(both.runner(), [] if practice else book.given_files(course)) as given,
    ):
        versions = {
            name: card_version(cards[name], both.root) for name in key.cards if name in cards
        }
        shared = SharedQuestions(book, both.runner, None if practice else given)
        # A paper that a make-up replaces is marked too, but nothing on it needs a look.
        latest = {seat.student.id: seat.attempt for seat in book.counted_seats()}
        for seat, _ in chosen:
            latest[seat.student.id] = max(latest[seat.student.id], seat.attempt)
        for seat, before, after in both.for_each(chosen, mark, progress):
            book.save_scores(seat, after)
            if seat.attempt == latest[seat.student.id]:
                _note(report, book, seat, before, after)
    report.flagged += _outdated(book, versions)
    report.overtime, report.make_ups = overtimes(book), make_ups(book)
    report.corrections = corrections(book)
    return report


def _sort_out(
    book: Markbook, files: list[HandIn], report: MarkingReport
) -> list[tuple[Seat, HandIn]]:
    """The file to mark for each paper that was handed in."""
    seats = {(seat.student.id, seat.token): seat for seat in book.key.seats}
    handed_in: dict[tuple[str, str], list[tuple[bool, str, HandIn]]] = defaultdict(list)
    for path in files:
        try:
            submission = load(path, Submission)
        except RungError as error:
            report.unreadable.append(Finding(str(error)))
            continue
        paper = submission.student, submission.token
        if submission.build != book.key.build:
            why = "it is for another exam, or another build of this one"
            report.foreign.append(Finding(f"{path}: {why}"))
        elif paper not in seats:
            why = "it is not from the paper of the student that it names"
            report.foreign.append(Finding(f"{path}: {why}"))
        elif len(submission.answers) != len(seats[paper].items):
            report.unreadable.append(Finding(f"{path}: it has the wrong number of answers"))
        else:
            handed_in[paper].append((submission.finished, submission.saved, path))
    students = {student for student, _ in handed_in}
    report.missing = [
        Finding(KEPT if book.scored(seat) else "", seat.student)
        for seat in book.counted_seats()
        if seat.student.id not in students
    ]
    chosen = []
    for paper, seat in seats.items():
        if paper not in handed_in:
            continue
        *others, (finished, _, latest) = sorted(handed_in[paper], key=lambda copy: copy[:2])
        if not finished and (earlier := book.scored(seat)) and earlier.finished:
            text = f": {latest} was paused, and is left out, since a finished one has been marked"
            report.unfinished.append(Finding(text, seat.student))
            continue
        if not finished:
            text = f": {latest} was paused, and is marked as it stands"
            report.unfinished.append(Finding(text, seat.student))
        if others:
            text = f": marked the latest, {latest}, not {', '.join(str(p) for *_, p in others)}"
            report.duplicate.append(Finding(text, seat.student))
        chosen.append((seat, latest))
    return chosen


def _outdated(book: Markbook, versions: dict[str, int]) -> list[Finding]:
    """A fix reaches only the files that are marked after it, and there may be other folders."""
    students = defaultdict(list)
    for seat in book.counted_seats():
        if marked := book.scored(seat):
            for card in (dealt.card for dealt in seat.items if dealt.points):
                if card in versions and marked.versions.get(card) not in (None, versions[card]):
                    students[card].append(str(seat.student))
    return [
        Finding(
            f"#{card} has changed since it was marked for {counted(len(names), 'student')} with no "
            f"file here, such as {', '.join(names[:_MOST_NAMED])}: mark their files again"
        )
        for card, names in students.items()
    ]


def _note(
    report: MarkingReport, book: Markbook, seat: Seat, before: Marked | None, after: Marked
) -> None:
    report.marked += 1
    by_hand = book.marks(seat, after)
    was_by_hand = book.marks(seat, before) if before else {}
    for position, (dealt, now) in enumerate(zip(seat.items, after.scores, strict=True)):
        if position in by_hand or not dealt.points:
            continue
        if now.share is None:
            report.waiting += 1
        if now.flag:
            report.flagged.append(Finding.on_answer(seat, position, now.flag))
        if position in was_by_hand:
            text = "this is a new answer, so the mark that you gave by hand no longer counts"
            report.flagged.append(Finding.on_answer(seat, position, text))
        elif before:
            shares = dealt.counted(before.scores[position].share), dealt.counted(now.share)
            old, new = (
                "unmarked" if s is None else f"{round(s * dealt.points, 2):g}" for s in shares
            )
            if old != new:
                report.changed.append(Finding.on_answer(seat, position, f"{old} → {new}"))
