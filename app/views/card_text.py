"""A stored card as lines: its row in a list, and its text with its history."""

from rich.text import Text

from rung.app.collection.collection import Collection, decode_card
from rung.app.common.words import counted
from rung.app.render.lines import Lines, literal, paragraph, stacked
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.views.first_words import first_words
from rung.app.views.question_text import titled
from rung.content.model.cards import Card
from rung.content.parsing.placeholders import with_gaps
from rung.db.cards import StoredCard
from rung.db.choices import rule_of
from rung.db.events import history_of
from rung.db.notes import deck_of
from rung.scheduler.days import Day, iso_date
from rung.scheduler.events import Context, Event, EventKind, Rating
from rung.scheduler.replay import Step, moves, steps
from rung.scheduler.schedule import Schedule

_COLUMNS = "{:10}{:7}{:>6}{:>7}  "
_VERBS: dict[int, str] = {
    EventKind.SKIP: "buried",
    EventKind.SUSPEND: "suspended",
    EventKind.RESUME: "resumed",
    EventKind.RESET: "reset",
    EventKind.PLACE: "imported",
    EventKind.SET_DUE: "due date set",
    EventKind.INTRODUCE: "lesson completed",
}


def standing(schedule: Schedule, today: Day) -> str:
    if schedule.suspended:
        return "suspended"
    if schedule.due_day is None:
        return "new"
    if schedule.due_day > today:
        return f"in {schedule.due_day - today}d"
    return "buried" if schedule.seen_day == today else "due"


def heading_line(palette: Palette) -> Text:
    return Text(_COLUMNS.format("Due", "Kind", "Gap", "Misses") + "Question", palette.muted)


def row_line(stored: StoredCard, today: Day, width: int, palette: Palette) -> Text:
    card, schedule = decode_card(stored.body), stored.schedule
    gap = f"{schedule.interval_days}d" if schedule.interval_days else ""
    columns = _COLUMNS.format(standing(schedule, today), card.kind, gap, schedule.misses or "")
    line = Text.assemble(
        (columns, palette.muted),
        ("! " if schedule.flagged else "", f"bold {palette.warning}"),
        literal(first_words(card.prompt[:400])),
    )
    line.truncate(width, overflow="ellipsis")
    return line


def card_lines(collection: Collection, stored: StoredCard, width: int, palette: Palette) -> Lines:
    card = decode_card(stored.body)
    deck = deck_of(collection.database, stored.course, stored.file)
    about = " · ".join([stored.name, f"in {deck}", *card.tags])
    flag = f"Missed {counted(stored.schedule.misses, 'time')}: would a clearer card help?"
    history = history_of(collection.database, stored.number)
    taken = list(steps(history, rule_of(collection.database, stored.name)))
    return stacked(
        paragraph(about, width, palette.muted)
        + (paragraph(flag, width, palette.warning) if stored.schedule.flagged else []),
        sides_lines(card, width, palette),
        titled("History", [_step_line(step, width, palette) for step in reversed(taken)], palette),
    )


def sides_lines(card: Card, width: int, palette: Palette) -> Lines:
    # A cloze shows its answer in its own text.
    answer = "" if card.revealed else card.answer or ""
    return stacked(
        render_markdown(card.revealed or with_gaps(card.prompt), width, palette),
        titled("Answer", render_markdown(answer, width, palette), palette),
    )


def _step_line(step: Step, width: int, palette: Palette) -> Text:
    event, _, after = step
    what, colour, given = _VERBS.get(event.kind, "other"), palette.muted, ""
    if event.kind == EventKind.ANSWER:
        what = _describe_answer(event)
        colour = palette.good if event.passed else palette.bad
        given = " ".join((event.given or "").split())
    elif event.kind == EventKind.SET_DUE and after.due_day:
        given = iso_date(after.due_day)
    gap = f" → {after.interval_days}d" if moves(event) else ""
    line = Text.assemble(
        iso_date(event.day), "  ", (what, colour), gap, literal(f"  {given}", palette.muted)
    )
    line.truncate(width, overflow="ellipsis")
    return line


def _describe_answer(event: Event) -> str:
    """Such as "miss" or "pass, retry, override"."""
    words = ["pass" if event.passed else "miss"]
    if event.passed is None:
        words = ["seen"]
    if event.rating in list(Rating):
        words.append(Rating(event.rating).name.lower())
    if event.context in list(Context) and event.context != Context.REVIEW:
        words.append(Context(event.context).name.lower())
    if event.override:
        words.append("override")
    return ", ".join(words)
