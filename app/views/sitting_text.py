"""The summary of a sitting, as lines."""

from collections.abc import Iterator

from rich.text import Text

from rung.app.collection.collection import decode_card
from rung.app.common.words import counted
from rung.app.render.lines import Lines, literal, paragraph, stacked
from rung.app.render.palette import Palette
from rung.app.study.overview import coming_up, homework_reminder
from rung.app.study.sitting import Sitting
from rung.app.views.first_words import first_words
from rung.app.views.question_text import titled

_MISSES_LISTED = 8


def summary_lines(sitting: Sitting, width: int, palette: Palette) -> Lines:
    facts: Lines = []
    for fact in _facts(sitting):
        facts += paragraph(fact, width)
    missed = [each.stored for each in sitting.answered.values() if not each.entry.event.passed]
    listed = [_opening(stored.body, width) for stored in missed[:_MISSES_LISTED]]
    if len(missed) > _MISSES_LISTED:
        listed.append(Text(f"and {len(missed) - _MISSES_LISTED} more"))
    problems: Lines = []
    for message in sitting.set_aside:
        problems += paragraph(message, width, palette.warning)
    return stacked(
        paragraph(_headline(sitting), width, f"bold {palette.good}"),
        facts,
        titled("To work on", listed, palette),
        titled("Could not be asked", problems, palette),
    )


def _headline(sitting: Sitting) -> str:
    _, total = sitting.progress
    if not total:
        return "Nothing to review now."
    if not sitting.answered:
        return "No cards answered."
    seconds = sum(each.entry.event.taken_ms or 0 for each in sitting.answered.values()) / 1000
    spent = counted(round(seconds / 60), "minute") if seconds >= 60 else "under a minute"
    return f"{counted(len(sitting.answered), 'card')} in {spent}."


def _facts(sitting: Sitting) -> Iterator[str]:
    reviews = [each for each in sitting.answered.values() if each.stored.schedule.due_day]
    new = [each for each in sitting.answered.values() if not each.stored.schedule.due_day]
    for group, noun, verb in ((reviews, "review", "passed"), (new, "new card", "known already")):
        if group:
            passes = sum(1 for each in group if each.entry.event.passed)
            yield f"{passes} of {counted(len(group), noun)} {verb}."
    if skipped := sitting.skipped - sitting.suspended.keys():
        yield f"{len(skipped)} skipped for today."
    if sitting.suspended:
        yield f"{len(sitting.suspended)} suspended."
    if due := len(sitting.collection.plan().due):
        yield f"Still due today: {counted(due, 'review')}."
    elif following := coming_up(sitting.collection):
        yield following
    if homework := homework_reminder(sitting.collection):
        yield homework


def _opening(body: bytes, width: int) -> Text:
    card = decode_card(body)
    line = literal("- " + first_words(card.prompt))
    line.truncate(width, overflow="ellipsis")
    return line
