"""The home screen's text: today's work, the ladder, notices, courses and lessons."""

from collections import Counter
from collections.abc import Iterable

from rich.text import Text

from rung.app.collection.lessons import MappedLesson
from rung.app.common.words import counted
from rung.app.render.lines import Lines, indented, literal, paragraph, wrapped
from rung.app.render.palette import Palette
from rung.app.study.overview import CourseOverview, Overview
from rung.scheduler.ladder import GAPS_DAYS, Ladder
from rung.scheduler.schedule import Rule


def today_lines(overview: Overview, rules: Iterable[Rule], width: int, palette: Palette) -> Lines:
    """Today's work and the ladder. `rules` are the schedulers that the courses use."""
    plan = overview.plan
    if plan.cards:
        today = Text.assemble(
            (f"{len(plan.due):,} due", "bold"),
            (" · ", palette.muted),
            (f"{len(plan.new):,} new", "bold"),
            (f" · about {counted(plan.minutes, 'minute')}", palette.muted),
        )
    else:
        done = ("All done for today. ", f"bold {palette.good}")
        today = Text.assemble(done, (overview.coming_up, palette.muted))
    ladder = wrapped(_ladder(overview, rules, palette), width - 5)
    rung = Text("╟─╢  ", palette.accent)
    return indented([Text("Rung", f"bold {palette.accent}"), today, *ladder], rung, rung)


def _ladder(overview: Overview, rules: Iterable[Rule], palette: Palette) -> Text:
    """How many cards stand on each rung.

    Under FSRS or several schedulers, a card counts towards the default rung at or below its gap.
    """
    rule, *others = rules
    gaps: tuple[int, ...] = GAPS_DAYS
    unit = "d+"
    if isinstance(rule, Ladder) and not others:
        gaps, unit = rule.gaps_days, "d"
    per_rung: Counter[int] = Counter()
    for gap, count in overview.cards_per_rung.items():
        if gap:
            per_rung[max((rung for rung in gaps if rung <= gap), default=gaps[0])] += count
    rungs = (Text.assemble((f"{gap}{unit} ", palette.muted), f"{per_rung[gap]:,}") for gap in gaps)
    return Text(" › ", palette.muted).join(rungs)


def notice_lines(notices: list[str], width: int, palette: Palette) -> Lines:
    bullet = Text("! ", f"bold {palette.warning}")
    return [line for text in notices for line in indented(paragraph(text, width - 2), bullet)]


def course_line(course: CourseOverview, width: int, palette: Palette) -> Text:
    facts = ["missing"] if course.missing else []
    if course.due:
        facts.append(f"{course.due:,} due")
    if course.new:
        facts.append(f"{course.new:,} new")
    if course.cards:
        facts.append(f"{course.started:,} of {course.cards:,} started")
    return _spread(literal(course.title, "bold"), facts, width, palette)


def lesson_line(
    lesson: MappedLesson, course: CourseOverview, is_next: bool, width: int, palette: Palette
) -> Text:
    outline, facts = lesson.outline, []
    mark = Text("○", palette.muted)
    if lesson.completed:
        mark = Text("✓", palette.good)
    else:
        if is_next:
            facts.append("next")
        waits_for = [
            str(other.position)
            for other in course.lessons
            if other.outline.id in outline.after and not other.completed
        ]
        if waits_for:
            facts.append(f"after {', '.join(waits_for)}")
        if lesson.sections_finished:
            mark = Text("◐", palette.warning)
            facts.append(f"{lesson.sections_finished} of {len(outline.sections)} sections")
    if outline.minutes:
        facts.append(f"{outline.minutes:>2} min")
    title = Text.assemble(mark, (f" {lesson.position} ", palette.muted), literal(outline.title))
    return _spread(title, facts, width, palette)


def _spread(title: Text, facts: list[str], width: int, palette: Palette) -> Text:
    right = Text(" · ".join(facts), palette.muted)
    title.truncate(max(8, width - right.cell_len - 2), overflow="ellipsis", pad=True)
    return Text.assemble(title, "  ", right)
