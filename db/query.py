"""A search such as `slope tag:residuals is:due`, as a condition on cards."""

import re
import unicodedata
from typing import NamedTuple

from rung.app.common.errors import RungError
from rung.app.common.words import did_you_mean
from rung.scheduler.clock import GRACE_DAYS
from rung.scheduler.days import Day
from rung.scheduler.schedule import MISSES_TO_FLAG

MAX_TERMS = 100

_TERM = re.compile(r'(?:(course|lesson|tag|kind|is):)?(?:"([^"]*)"|(\S+))', re.IGNORECASE)
_TEXT_HAS = (
    "EXISTS (SELECT 1 FROM texts WHERE texts.file = cards.file"
    " AND texts.position = cards.position AND instr(texts.search, ?))"
)


class Condition(NamedTuple):
    """SQL over `cards` and the tables joined to it. What the user typed is only in `values`."""

    sql: str
    values: tuple[str | int, ...]


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def seen_in_future(today: Day) -> str:
    """SQL for the cards that are due now only because of `Schedule.as_of`."""
    # The + has SQLite use the index of days seen, in which there are usually none of these.
    return f"(schedules.seen_day > {today + GRACE_DAYS:d} AND +schedules.due_day > {today:d})"


def condition(query: str, today: Day) -> Condition:
    """Every term must match."""
    terms = [
        _term(name.lower(), quoted or bare, today) for name, quoted, bare in _TERM.findall(query)
    ]
    if len(terms) > MAX_TERMS:
        raise RungError(f"A search has at most {MAX_TERMS} words.")
    sql = " AND ".join(sql for sql, _ in terms) or "1"
    return Condition(sql, tuple(value for _, value in terms))


def split_query(query: str) -> tuple[list[str], str]:
    """Its words, ready to match, and a query of its filters alone."""
    terms = list(_TERM.finditer(query))
    words = [folded(term[2] or term[3] or "") for term in terms if not term[1]]
    return words, " ".join(term[0] for term in terms if term[1])


def courses_named(query: str) -> list[str]:
    terms = _TERM.findall(unicodedata.normalize("NFC", query))
    return [quoted or bare for name, quoted, bare in terms if name.lower() == "course"]


def _term(name: str, value: str, today: Day) -> tuple[str, str | int]:
    match name:
        case "course":
            return "courses.id = ? COLLATE NOCASE", unicodedata.normalize("NFC", value)
        case "lesson":
            return "json_extract(files.outline, '$.id') = ?", value
        case "tag":
            return "instr(cards.tags, ?)", f" {folded(value)} "
        case "kind":
            from rung.content.model.cards import KINDS

            _require_known(name, value, KINDS)
            return "cards.kind = ?", value.lower()
        case "is":
            _require_known(name, value, ("due", "new", "suspended", "flagged"))
            due = f"(schedules.due_day <= ? OR {seen_in_future(today)})"
            return {
                "due": (f"{due} AND NOT schedules.suspended", today),
                "new": ("coalesce(schedules.interval_days, 0) = ?", 0),
                "suspended": ("schedules.suspended = ?", 1),
                "flagged": ("schedules.misses >= ?", MISSES_TO_FLAG),
            }[value.lower()]
    return _TEXT_HAS, folded(value)


def _require_known(name: str, value: str, known: tuple[str, ...]) -> None:
    if value.lower() not in known:
        hint = did_you_mean(value, known) or f" (it takes {', '.join(known)})."
        raise RungError(f'There is no filter "{name}:{value}"{hint}')
