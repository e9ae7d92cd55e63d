"""A query such as `slope tag:residuals is:due`, as a condition on cards."""

import operator
import re
import unicodedata
from collections.abc import Sequence

from sqlalchemy import ColumnElement, and_, exists, func, or_, select, true

from rung.app.common.errors import RungError
from rung.app.common.words import did_you_mean
from rung.content.model.cards import KINDS
from rung.db.query import AllOf, AnyOf, Not, Query, Term, parse_query, terms_in
from rung.db.tables import OWN_TEXT, cards, courses, files, names, schedules, texts
from rung.scheduler.clock import GRACE_DAYS
from rung.scheduler.days import Day
from rung.scheduler.schedule import MISSES_TO_FLAG

_COMPARISON = re.compile(r"(<=|>=|<|>|=|)(\d{1,9})")
_RANGE = re.compile(r"(\d{1,9})\.\.(\d{1,9})")
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def folded(text: str) -> str:
    # Every cloze has an ellipsis, and text with nothing to change is far quicker to normalise.
    return unicodedata.normalize("NFKC", text.replace("…", "...")).casefold()


def seen_in_future(today: Day) -> ColumnElement[bool]:
    """The cards that are due now only because of `Schedule.as_of`."""
    # The sum has SQLite use the index of days seen, in which there are usually none of these.
    return (schedules.c.seen_day > today + GRACE_DAYS) & (schedules.c.due_day + 0 > today)


def matching(query: str | Query, today: Day) -> ColumnElement[bool]:
    """A condition on `cards` joined to `courses`, `files` and `schedules`."""
    match query:
        case str():
            return matching(parse_query(query), today)
        case Term():
            return _term(query, today)
        case Not(part):
            # A new card has no schedule, so a condition on that is neither true nor false.
            return matching(part, today).is_not(true())
        case AllOf(parts):
            return and_(true(), *(matching(part, today) for part in parts))
        case AnyOf(parts):
            return or_(*(matching(part, today) for part in parts))


def courses_named(query: str) -> list[str]:
    terms = terms_in(parse_query(unicodedata.normalize("NFC", query)))
    return [term.value for term in terms if term.filter == "course" and len(term.pieces) == 1]


def word_pattern(word: Term) -> str:
    """A regular expression that finds a word with wildcards in a card's folded text."""
    pieces = [folded(piece) for piece in word.pieces if piece]
    return _pattern([*pieces, ""], r"\S")


def _term(term: Term, today: Day) -> ColumnElement[bool]:
    value, has_wildcard = term.value, len(term.pieces) > 1
    match term.filter:
        case "course" if has_wildcard:
            return courses.c.id.regexp_match(_name_pattern(term, "$"))
        case "course":
            return courses.c.id.collate("NOCASE") == unicodedata.normalize("NFC", value)
        case "deck":
            return _in_deck(term)
        case "lesson":
            lesson = func.json_extract(files.c.outline, "$.id")
            return (
                lesson.regexp_match(_name_pattern(term, "$")) if has_wildcard else lesson == value
            )
        case "tag" if has_wildcard:
            pattern = _pattern([folded(piece) for piece in term.pieces], r"\S", end=" ")
            return cards.c.tags.regexp_match(f" {pattern}")
        case "tag":
            return func.instr(cards.c.tags, f" {folded(value)} ") > 0
        case "kind":
            _require_known(term, KINDS)
            return cards.c.kind == value.lower()
        case "id" if has_wildcard:
            named = names.c.name.regexp_match(_name_pattern(term, "$"))
            return cards.c.card.in_(select(names.c.number).where(named))
        case "id":
            return cards.c.card.in_(select(names.c.number).where(names.c.name == value))
        case "is":
            is_due = (schedules.c.due_day <= today) | seen_in_future(today)
            states = {
                "due": is_due & ~schedules.c.suspended,
                "new": func.coalesce(schedules.c.interval_days, 0) == 0,
                "suspended": schedules.c.suspended == true(),
                "flagged": schedules.c.misses >= MISSES_TO_FLAG,
            }
            _require_known(term, tuple(states))
            return states[value.lower()]
        case "gap":
            return _compared(schedules.c.interval_days, term)
        case "misses":
            return _compared(func.coalesce(schedules.c.misses, 0), term)
    has_the_text = func.instr(texts.c.search, folded(max(term.pieces, key=len))) > 0
    if has_wildcard:
        has_the_text &= texts.c.search.regexp_match(word_pattern(term))
    return exists().where(OWN_TEXT, has_the_text).correlate(cards)


def _in_deck(term: Term) -> ColumnElement[bool]:
    """By a deck's name or that of one above it, or by a file's path or folder."""
    # A query of its own, so that each file is tested once and not for each of its cards.
    each = files.alias()
    by_name = each.c.deck.regexp_match(_name_pattern(term, "(::|$)"))
    by_path = each.c.path.regexp_match(_name_pattern(term, r"(/|(-\d{3,})?\.md$|$)"))
    # The sum stops SQLite from starting with these files, which would need a sort.
    return (files.c.number + 0).in_(select(each.c.number).where(by_name | by_path))


def _name_pattern(term: Term, end: str) -> str:
    pieces = [unicodedata.normalize("NFC", piece) for piece in term.pieces]
    return f"(?i)^{_pattern(pieces, '.', end)}"


def _pattern(pieces: Sequence[str], wild: str, end: str = "") -> str:
    """The pieces in order, with any number of `wild` between them, and then `end`."""
    escaped = [re.escape(piece) for piece in pieces]
    escaped[-1] += end
    # An atomic group never backtracks, so many wildcards cost no more than a few.
    return escaped[0] + "".join(f"(?>{wild}*?{piece})" for piece in escaped[1:])


def _compared(number: ColumnElement[int], term: Term) -> ColumnElement[bool]:
    if found := _RANGE.fullmatch(term.value):
        least, most = sorted(map(int, found.groups()))
        return number.between(least, most)
    if found := _COMPARISON.fullmatch(term.value):
        condition: ColumnElement[bool] = _OPERATORS.get(found[1], operator.eq)(
            number, int(found[2])
        )
        return condition
    name = term.filter
    raise RungError(
        f'There is no filter "{name}:{term.value}". '
        f"It takes a whole number, as in {name}:3, {name}:>=3 or {name}:3..7."
    )


def _require_known(term: Term, known: tuple[str, ...]) -> None:
    if term.value.lower() not in known:
        hint = did_you_mean(term.value, known) or f" (it takes {', '.join(known)})."
        raise RungError(f'There is no filter "{term.filter}:{term.value}"{hint}')
