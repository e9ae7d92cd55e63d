"""A search such as `slope tag:residuals is:due`, as a condition on cards."""

import re
import unicodedata

from sqlalchemy import ColumnElement, and_, exists, func, true

from rung.app.common.errors import RungError
from rung.app.common.words import did_you_mean
from rung.content.model.cards import KINDS
from rung.db.tables import OWN_TEXT, cards, courses, files, schedules, texts
from rung.scheduler.clock import GRACE_DAYS
from rung.scheduler.days import Day
from rung.scheduler.schedule import MISSES_TO_FLAG

MAX_TERMS = 100

_TERM = re.compile(r'(?:(course|lesson|tag|kind|is):)?(?:"([^"]*)"|(\S+))', re.IGNORECASE)


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def seen_in_future(today: Day) -> ColumnElement[bool]:
    """The cards that are due now only because of `Schedule.as_of`."""
    # The sum has SQLite use the index of days seen, in which there are usually none of these.
    return (schedules.c.seen_day > today + GRACE_DAYS) & (schedules.c.due_day + 0 > today)


def matching(query: str, today: Day) -> ColumnElement[bool]:
    """A condition on `cards` joined to `courses`, `files` and `schedules`: every term matches."""
    terms = _TERM.findall(query)
    if len(terms) > MAX_TERMS:
        raise RungError(f"A search has at most {MAX_TERMS} words.")
    return and_(
        true(), *(_term(name.lower(), quoted or bare, today) for name, quoted, bare in terms)
    )


def split_query(query: str) -> tuple[list[str], str]:
    """Its words, ready to match, and a query of its filters alone."""
    terms = list(_TERM.finditer(query))
    words = [folded(term[2] or term[3] or "") for term in terms if not term[1]]
    return words, " ".join(term[0] for term in terms if term[1])


def courses_named(query: str) -> list[str]:
    terms = _TERM.findall(unicodedata.normalize("NFC", query))
    return [quoted or bare for name, quoted, bare in terms if name.lower() == "course"]


def _term(name: str, value: str, today: Day) -> ColumnElement[bool]:
    match name:
        case "course":
            return courses.c.id.collate("NOCASE") == unicodedata.normalize("NFC", value)
        case "lesson":
            return func.json_extract(files.c.outline, "$.id") == value
        case "tag":
            return func.instr(cards.c.tags, f" {folded(value)} ") > 0
        case "kind":
            _require_known(name, value, KINDS)
            return cards.c.kind == value.lower()
        case "is":
            is_due = (schedules.c.due_day <= today) | seen_in_future(today)
            states = {
                "due": is_due & ~schedules.c.suspended,
                "new": func.coalesce(schedules.c.interval_days, 0) == 0,
                "suspended": schedules.c.suspended == true(),
                "flagged": schedules.c.misses >= MISSES_TO_FLAG,
            }
            _require_known(name, value, tuple(states))
            return states[value.lower()]
    has_the_text = func.instr(texts.c.search, folded(value)) > 0
    return exists().where(OWN_TEXT, has_the_text).correlate(cards)


def _require_known(name: str, value: str, known: tuple[str, ...]) -> None:
    if value.lower() not in known:
        hint = did_you_mean(value, known) or f" (it takes {', '.join(known)})."
        raise RungError(f'There is no filter "{name}:{value}"{hint}')
