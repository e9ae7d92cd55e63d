"""A course's homework, gathered by the day that it is due."""

from datetime import date
from typing import NamedTuple

from rung.content.parsing.course import Course
from rung.content.parsing.course_files import deck_name


class Deadline(NamedTuple):
    """All that is due on one day."""

    due: date
    # Of its lessons and decks.
    titles: list[str]
    cards: list[str]


def deadlines_of(course: Course) -> list[Deadline]:
    deadlines: dict[date, Deadline] = {}
    for document in course.documents:
        cards = [card for card in document.cards if card.review]
        if (due := document.front_matter.due) and cards:
            deadline = deadlines.setdefault(due, Deadline(due, [], []))
            deadline.titles.append(deck_name(document.file, document.front_matter.title))
            deadline.cards.extend(card.id for card in cards)
    return sorted(deadlines.values())
