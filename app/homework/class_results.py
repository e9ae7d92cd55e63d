"""A class as its reports show it, once every answer in them has been regraded."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date

from rung.app.authoring.course_runner import CourseRunner
from rung.app.common.commands import command_text
from rung.app.common.errors import RungError
from rung.app.common.parallel import OnProgress
from rung.app.common.words import counted, did_you_mean
from rung.app.exams.hand_ins import HandIn
from rung.app.exams.roster import Student
from rung.app.homework.card_results import CardResult, add_student
from rung.app.homework.deadlines import Deadline, deadlines_of
from rung.app.homework.libraries import of_both
from rung.app.homework.regrading import Regrader
from rung.app.homework.report import MAX_ANSWERS, Answer, Heading, Report, read_report
from rung.app.homework.rulings import Decisions, Regraded, Ruling
from rung.app.homework.standing import Standing, standing_of, status_of
from rung.app.sandbox.runner import Runner
from rung.content.parsing.course import read_course
from rung.content.parsing.course_files import deck_name


@dataclass
class ClassResults:
    """All that `rung class` shows. The three lists of text are messages for the instructor."""

    title: str
    today: date
    deadlines: list[Deadline]
    # In the roster's order.
    standings: list[Standing] = field(default_factory=list)
    missing: list[Student] = field(default_factory=list)
    # Those that anyone has answered, with the lowest pass rate first.
    cards: list[CardResult] = field(default_factory=list)
    # How many answers had scripts run for them. The rest were known from an earlier run.
    rerun: int = 0
    foreign: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def regrade_class(
    course_runner: CourseRunner,
    files: list[HandIn],
    roster: list[Student],
    today: date,
    decisions: Decisions,
    progress: OnProgress,
) -> ClassResults:
    course = read_course(course_runner.root)
    manifest, regrader = course.manifest, Regrader(course, course_runner, decisions)
    if unknown := min(decisions.excused_cards - regrader.versions.keys(), default=None):
        advice = did_you_mean(unknown, regrader.versions)
        raise RungError(f"The course has no card #{unknown} to excuse{advice or '.'}")
    results = ClassResults(manifest.title or manifest.id, today, deadlines_of(course))
    results.notices = [f"Left out until it is mended: {problem}" for problem in course.problems]
    cards = {
        card.id: CardResult(card, deck_name(document.file, document.front_matter.title))
        for document in course.documents
        for card in document.cards
    }
    topics = {id: result.topic for id, result in cards.items()}
    handed_in = _sort_out(files, roster, manifest.id, regrader.versions, results)

    def regrade(student: Student, runner: Runner) -> tuple[Standing, list[Regraded], int] | None:
        if not (report := _joined(handed_in[student], results)):
            return None
        regraded, rerun = regrader.regrade(student.id, report, runner)
        return standing_of(student, report, regraded, results.deadlines, topics), regraded, rerun

    students = [student for student in roster if student in handed_in]
    for standing, regraded, rerun in filter(
        None, course_runner.for_each(students, regrade, progress)
    ):
        results.standings.append(standing)
        results.rerun += rerun
        add_student(cards, regraded)
    answered = (result for result in cards.values() if result.students)
    results.cards = sorted(answered, key=lambda each: (each.passed.rate or 0, -each.students))
    _conclude(results, roster, regrader.failures)
    return results


def _sort_out(
    files: list[HandIn],
    roster: list[Student],
    course: str,
    versions: dict[str, int],
    results: ClassResults,
) -> dict[Student, list[HandIn]]:
    students = _by_any_name(roster)
    handed_in = defaultdict(list)
    for file in files:
        try:
            heading = read_report(file, Heading)
        except RungError as error:
            results.unreadable.append(str(error))
            continue
        student = students.get(heading.student) or students.get(heading.student.casefold())
        # Without an id in course.toml, a course is named after whatever folder it was put in.
        if heading.course != course and heading.cards.items().isdisjoint(versions.items()):
            results.foreign.append(f'{file}: it is for another course, "{heading.course}"')
        elif not student:
            results.foreign.append(f'{file}: no one student on the roster is "{heading.student}"')
        else:
            handed_in[student].append(file)
    return handed_in


def _by_any_name(roster: list[Student]) -> dict[str, Student]:
    """Students seldom know the id that Canvas has for them. A name that two share is nobody's."""
    named = defaultdict(set)
    for student in roster:
        for name in filter(None, (student.id, student.sis_id, student.login, student.email)):
            named[name].add(student)
            named[name.casefold()].add(student)
    students = {name: each.pop() for name, each in named.items() if len(each) == 1}
    # An id as the roster writes it prevails, unless it is also another student's school number.
    sis_ids = {student.sis_id: student for student in roster}
    return students | {s.id: s for s in roster if sis_ids.get(s.id, s) == s}


def _joined(files: list[HandIn], results: ClassResults) -> Report | None:
    """The latest of a student's reports, with the answers of them all, as from two devices."""
    latest = None
    answers: dict[tuple[int, str], Answer] = {}
    libraries: dict[str, str] = {}
    cards: dict[str, int] = {}
    for file in files:
        try:
            report = read_report(file, Report)
            if len(answers) > MAX_ANSWERS:
                raise RungError(f"{file}: its student has over {MAX_ANSWERS:,} answers already")
        except RungError as error:
            results.unreadable.append(str(error))
            continue
        answers.update({(answer.time, answer.card): answer for answer in report.answers})
        libraries = of_both(libraries, report.libraries)
        cards |= report.cards
        if not latest or report.written >= latest.written:
            latest = report
    if latest:
        latest.libraries, latest.cards = libraries, cards
        latest.answers = [answers[key] for key in sorted(answers)]
    return latest


def _conclude(results: ClassResults, roster: list[Student], failures: dict[str, str]) -> None:
    reported = {standing.student for standing in results.standings}
    results.missing = [student for student in roster if student not in reported]
    # Reports may be read long after they were written, and then nobody has stopped for that.
    day = min(results.today, max((each.written for each in results.standings), default=date.max))
    for standing in results.standings:
        standing.status = status_of(standing, results.deadlines, day)
        if waiting := standing.rulings[Ruling.WAITING]:
            results.notices.append(
                f"{standing.student} has no grades yet: their code is slow, and "
                f"{counted(waiting, 'answer')} must wait until you run this again."
            )
        for deadline, done in zip(results.deadlines, standing.completions, strict=True):
            if done.unconfirmed:
                results.notices.append(_held_back(standing.student, deadline, done.unconfirmed))
        if lacking := standing.lacking:
            results.notices.append(
                f"{standing.student} is graded on {counted(len(lacking), 'card')} that their copy "
                f"of the course does not have, such as #{lacking[0]}: they need `rung update`."
            )
    results.notices += [
        f"#{card} could not always be rerun, so those passes are excused: {cause}"
        for card, cause in sorted(failures.items())
    ]


def _held_back(student: Student, deadline: Deadline, cards: list[str]) -> str:
    names = ", ".join(f"#{card}" for card in cards)
    return (
        f"{student} has no grade yet for {deadline.due}: a pass on {names} is wrong now, and the "
        "log does not say which version was asked. If you have changed the card, give "
        f"{command_text('--excuse', cards[0])}; if not, give --reject-unconfirmed."
    )
