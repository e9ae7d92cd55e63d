"""Searching every card as the learner types, and what is shown of each."""

from rich.text import Text

from rung.app.collection.collection import Collection, decode_card
from rung.app.render.lines import Lines, literal, paragraph, stacked
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.study.overview import first_words
from rung.app.study.presenting import titled
from rung.content.errors import counted
from rung.content.placeholders import with_gaps
from rung.db import log, reading
from rung.db.query import condition, split_query
from rung.db.reading import StoredCard
from rung.scheduler.days import Day, iso_date
from rung.scheduler.events import Context, Kind
from rung.scheduler.ladder import Schedule, Step, moves, steps

_VERBS = {
    Kind.SKIP: "buried",
    Kind.SUSPEND: "suspended",
    Kind.RESUME: "resumed",
    Kind.RESET: "reset",
    Kind.PLACE: "imported",
    Kind.INTRODUCE: "lesson completed",
}


class Search:
    """Words are matched in memory, which is quicker than SQLite at every size."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._filters: str | None = None
        self._cards: list[int] = []
        self._texts: list[str] = []

    def find(self, query: str) -> list[int]:
        words, filters = split_query(query)
        if filters != self._filters:
            where = condition(filters, self._collection.today)
            self._cards, self._texts = reading.search_texts(self._collection.sqlite, where)
            self._filters = filters
        if not words:
            return self._cards
        (first, *others), texts = words, self._texts
        places = [place for place, text in enumerate(texts) if first in text]
        for word in others:
            places = [place for place in places if word in texts[place]]
        return [self._cards[place] for place in places]


def standing(schedule: Schedule, today: Day) -> str:
    if schedule.suspended or schedule.due_day is None:
        return "suspended" if schedule.suspended else "new"
    if schedule.due_day > today:
        return f"in {schedule.due_day - today}d"
    return "buried" if schedule.seen_day == today else "due"


def row_line(stored: StoredCard, today: Day, width: int, palette: Palette) -> Text:
    card, schedule = decode_card(stored.body), stored.schedule
    line = Text.assemble(
        (f"{standing(schedule, today):10}{card.kind:8}", palette.muted),
        ("! " * schedule.flagged, f"bold {palette.warning}"),
        literal(first_words(card.prompt[:400])),
    )
    line.truncate(width, overflow="ellipsis")
    return line


def card_lines(collection: Collection, stored: StoredCard, width: int, palette: Palette) -> Lines:
    card = decode_card(stored.body)
    about = " · ".join([stored.name, *card.tags])
    flag = f"Missed {counted(stored.schedule.misses, 'time')}: would a clearer card help?"
    history = log.history(collection.database.connection, stored.number)
    taken = list(steps(history, reading.rule_of(collection.sqlite, stored.name)))
    return stacked(
        paragraph(about, width, palette.muted)
        + (paragraph(flag, width, palette.warning) if stored.schedule.flagged else []),
        render_markdown(card.revealed or with_gaps(card.prompt), width, palette),
        titled(
            "Answer",
            render_markdown((card.answer or "") * (not card.revealed), width, palette),
            palette,
        ),
        titled("History", [_step_line(step, width, palette) for step in reversed(taken)], palette),
    )


def _step_line(step: Step, width: int, palette: Palette) -> Text:
    (event, _, after), colour = step, palette.muted
    what = next((verb for kind, verb in _VERBS.items() if kind == event.kind), "other")
    if event.kind == Kind.ANSWER:
        what = "seen" if event.passed is None else "pass" if event.passed else "miss"
        colour = palette.good if event.passed else palette.bad
        where = [c.name.lower() for c in Context if c == event.context != Context.REVIEW]
        what = ", ".join([what, *where, *["override"] * event.override])
    gap = f" → {after.interval_days}d" if moves(event) else ""
    given = literal(
        "  " + " ".join((event.given or "").split() * (event.kind == Kind.ANSWER)), palette.muted
    )
    line = Text.assemble(iso_date(event.day), "  ", (what, colour), gap, given)
    line.truncate(width, overflow="ellipsis")
    return line
