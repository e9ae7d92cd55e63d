"""A class's results as lines: its students, its cards and its deadlines."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from statistics import median

from rich.text import Text

from rung.app.common.words import counted
from rung.app.homework.card_results import COMMONEST, CardResult
from rung.app.homework.class_results import ClassResults
from rung.app.homework.rulings import Ruling
from rung.app.homework.standing import Completion, Doubt, Share, Standing
from rung.app.render.lines import Lines, indented, literal, paragraph, stacked
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.views.first_words import first_words
from rung.app.views.question_text import titled
from rung.content.parsing.placeholders import with_gaps

_URGENCY = ("stopped", "behind", "keeping up")
# The heading and width of each column after the first, which takes the room that is left.
STUDENT_COLUMNS = (
    ("", 10),
    ("Studied", 7),
    ("Overdue", 7),
    ("Retains", 7),
    ("Grade", 5),
    ("Rejected", 8),
    ("Excused", 7),
)
CARD_COLUMNS = (("Students", 8), ("Pass rate", 9))
DEADLINE_COLUMNS = (("Cards", 5), ("All done", 8), ("Median", 6), ("No grade", 8))
_WEAKEST_SHOWN = 10
_DOUBTS = "Passes that a rerun did not confirm"


def headline(results: ClassResults, width: int, palette: Palette) -> Lines:
    statuses = Counter[str](standing.status for standing in results.standings)
    facts = [f"{statuses[status]:,} {status}" for status in reversed(_URGENCY)]
    facts.append(f"{len(results.missing):,} with no report")
    title = paragraph(results.title, width, f"bold {palette.accent}")
    return title + paragraph(" · ".join(facts), width)


def by_urgency(results: ClassResults) -> list[Standing]:
    return sorted(
        results.standings,
        key=lambda each: (_URGENCY.index(each.status), -each.rulings[Ruling.REJECTED]),
    )


def row(
    name: str, cells: Sequence[str | Text], columns: Sequence[tuple[str, int]], width: int
) -> Text:
    line = literal(" ".join(name.split()))
    room = width - sum(each + 1 for _, each in columns)
    line.truncate(max(room, 8), overflow="ellipsis", pad=True)
    for cell, (_, each) in zip(cells, columns, strict=False):
        line.append_text(Text.assemble(" " * max(1, each + 1 - len(cell)), cell))
    return line


def heading(name: str, columns: Sequence[tuple[str, int]], width: int, palette: Palette) -> Text:
    line = row(name, [title for title, _ in columns], columns, width)
    line.stylize(palette.muted)
    return line


def student_row(standing: Standing, results: ClassResults, width: int, palette: Palette) -> Text:
    colours = {"stopped": palette.bad, "behind": palette.warning, "keeping up": palette.good}
    pairs = zip(results.deadlines, standing.completions, strict=True)
    grades = [done.grade for each, done in pairs if each.due <= results.today]
    rejected = standing.rulings[Ruling.REJECTED]
    excused = standing.rulings[Ruling.EXCUSED]
    cells: list[str | Text] = [
        Text(standing.status, colours[standing.status]),
        _day(standing.last_studied) if standing.last_studied else "never",
        f"{standing.overdue:,}",
        _percent(standing.retained),
        _grade(grades[-1]) if grades else "",
        Text(f"{rejected:,}", palette.bad if rejected else palette.muted),
        Text(f"{excused:,}", palette.warning if excused else palette.muted),
    ]
    return row(str(standing.student), cells, STUDENT_COLUMNS, width)


def card_row(result: CardResult, width: int) -> Text:
    mark = "(changed) " if result.changed else ""
    name = f"{mark}#{result.card.id}  {first_words(result.card.prompt)}"
    return row(name, [f"{result.students:,}", _percent(result.passed)], CARD_COLUMNS, width)


def deadline_row(position: int, results: ClassResults, width: int) -> Text:
    deadline = results.deadlines[position]
    grades = [g for s in results.standings if (g := s.completions[position].grade) is not None]
    ungraded = len(results.standings) + len(results.missing) - len(grades)
    middle = _grade(median(grades) if grades else None)
    cells = [f"{len(deadline.cards):,}", f"{grades.count(100):,}", middle, f"{ungraded:,}"]
    name = f"{_day(deadline.due)}: {', '.join(deadline.titles)}"
    return row(name, cells, DEADLINE_COLUMNS, width)


def student_lines(standing: Standing, results: ClassResults, width: int, palette: Palette) -> Lines:
    found = standing.rulings
    passes = (
        f"{found[Ruling.VERIFIED]:,} verified, {found[Ruling.SELF_REPORTED]:,} self-reported, "
        f"{found[Ruling.REJECTED]:,} rejected, {found[Ruling.EXCUSED]:,} excused and "
        f"{found[Ruling.UNCONFIRMED]:,} unconfirmed."
    )
    if standing.changed:
        passes += f" {counted(standing.changed, 'answer')} went to cards that have changed since."
    summary = (
        f"{standing.status.capitalize()}, with {counted(standing.started, 'card')} started and "
        f"{standing.overdue:,} overdue. The report was written on {standing.written}."
    )
    homework = [
        _completion_row(f"{_day(each.due)}: {', '.join(each.titles)}", done, len(each.cards), width)
        for each, done in zip(results.deadlines, standing.completions, strict=True)
    ]
    retained = [
        row(topic, [f"{_percent(share)} of {share.whole:,}"], [("", 14)], width)
        for topic, share in sorted(standing.retained_by_topic.items(), key=lambda p: p[1].rate or 0)
    ]
    doubts = (
        paragraph(f"{_ruled(each)} ({each.day}, seed {each.seed})", width, palette.muted)
        + indented(paragraph(each.given, width - 2), "  ")
        for each in standing.doubts
    )
    return stacked(
        paragraph(str(standing.student), width, "bold") + paragraph(summary, width),
        titled("Passes", paragraph(passes, width), palette),
        titled("Homework", homework, palette),
        titled("Passed again on a later day", retained, palette),
        titled(_DOUBTS, stacked(*doubts), palette),
    )


def card_lines(result: CardResult, width: int, palette: Palette) -> Lines:
    summary = (
        f"#{result.card.id} in {result.topic}: {counted(result.students, 'student')} passed "
        f"{_percent(result.passed)} of {counted(result.passed.whole, 'first attempt')}."
    )
    if result.changed:
        summary += f" It has changed since {counted(result.changed, 'answer')}."
    mistakes = (
        indented(render_markdown(text, width - 6, palette), f"{count:>4}× ")
        for text, count in result.mistakes.most_common(COMMONEST)
    )
    wrong = (
        indented(paragraph(text, width - 6), f"{count:>4}× ")
        for text, count in result.wrong_answers.most_common(COMMONEST)
    )
    return stacked(
        paragraph(summary, width, "bold"),
        render_markdown(with_gaps(result.card.prompt), width, palette.without_pictures),
        titled("Commonest mistakes, in students", stacked(*mistakes), palette),
        titled("Commonest wrong answers, in students", stacked(*wrong), palette),
    )


def deadline_lines(position: int, results: ClassResults, width: int, palette: Palette) -> Lines:
    deadline = results.deadlines[position]
    standings = sorted(results.standings, key=lambda each: each.completions[position].in_time)
    title = f"Due on {deadline.due}: {', '.join(deadline.titles)}"
    rows = [
        _completion_row(str(each.student), each.completions[position], len(deadline.cards), width)
        for each in standings
    ]
    return stacked(paragraph(title, width, "bold"), rows, missing_lines(results, width, palette))


def missing_lines(results: ClassResults, width: int, palette: Palette) -> Lines:
    names = "; ".join(map(str, results.missing))
    return titled("No report", paragraph(names, width) if names else [], palette)


def class_lines(results: ClassResults, width: int, palette: Palette) -> Lines:
    """All of it at once, for output that is no screen."""
    students = [student_row(each, results, width, palette) for each in by_urgency(results)]
    deadlines = [deadline_row(at, results, width) for at in range(len(results.deadlines))]
    cards = []
    for result in results.cards[:_WEAKEST_SHOWN]:
        cards.append(card_row(result, width))
        for text, count in result.mistakes.most_common(1):
            cards += indented(paragraph(first_words(text), width - 6), f"{count:>4}× ")
    tables = [
        ("Student", STUDENT_COLUMNS, students),
        ("Homework", DEADLINE_COLUMNS, deadlines),
        ("Most often missed", CARD_COLUMNS, cards),
    ]
    return stacked(
        headline(results, width, palette),
        *(
            [heading(name, columns, width, palette), *rows]
            for name, columns, rows in tables
            if rows
        ),
        _doubt_lines(results, width, palette),
        missing_lines(results, width, palette),
    )


def _doubt_lines(results: ClassResults, width: int, palette: Palette) -> Lines:
    students = defaultdict(list)
    for standing in results.standings:
        for doubt in standing.doubts:
            students[_ruled(doubt)].append(str(standing.student))
    lines = []
    for ruled, names in sorted(students.items()):
        lines += paragraph(f"{ruled}: {'; '.join(names)}", width)
    return titled(_DOUBTS, lines, palette)


def _ruled(doubt: Doubt) -> str:
    return f"#{doubt.card} is {doubt.ruling.name.lower()}, as {doubt.reason}"


def _completion_row(name: str, done: Completion, cards: int, width: int) -> Text:
    cells = [f"{done.in_time:,} of {cards:,}", f"{done.late:,} late" if done.late else ""]
    return row(name, [*cells, _grade(done.grade)], [("", 10), ("", 9), ("", 5)], width)


def _day(day: date) -> str:
    return f"{day.day} {day:%b}"


def _percent(share: Share) -> str:
    return "–" if share.rate is None else f"{share.rate:.0%}"


def _grade(grade: float | None) -> str:
    return "–" if grade is None else f"{grade:.0f}%"
