"""The summary of a sitting, as lines."""

from rich.text import Text

from rung.app.collection.collection import decode_card
from rung.app.common.words import counted
from rung.app.render.lines import Lines, literal, paragraph, stacked
from rung.app.render.palette import Palette
from rung.app.study.overview import coming_up
from rung.app.study.sitting import Sitting
from rung.app.views.card_text import first_words
from rung.app.views.question_text import titled

_MISSES_LISTED = 8


def summary_lines(sitting: Sitting, width: int, palette: Palette) -> Lines:
    answered = sitting.answered.values()
    reviews = [a for a in answered if a.stored.schedule.due_day]
    new = [a for a in answered if not a.stored.schedule.due_day]
    seconds = sum(a.entry.event.taken_ms or 0 for a in answered) / 1000
    spent = counted(round(seconds / 60), "minute") if seconds >= 60 else "under a minute"
    headline = f"{counted(len(answered), 'card')} in {spent}." if answered else "No cards answered."
    if not sitting.progress[1]:
        headline = "Nothing to review now."
    facts = [
        f"{sum(bool(a.entry.event.passed) for a in group)} of {counted(len(group), noun)} {verb}."
        for group, noun, verb in ((reviews, "review", "passed"), (new, "new card", "known already"))
        if group
    ]
    facts += [f"{len(sitting.skipped)} skipped for today."] * bool(sitting.skipped)
    facts += filter(None, [coming_up(sitting.collection)])
    missed = [a.stored for a in answered if not a.entry.event.passed]
    listed = [_opening(stored.body, width) for stored in missed[:_MISSES_LISTED]]
    listed += [Text(f"and {len(missed) - len(listed)} more")] * (len(missed) > len(listed))
    problems = [
        line for text in sitting.set_aside for line in paragraph(text, width, palette.warning)
    ]
    return stacked(
        paragraph(headline, width, f"bold {palette.good}"),
        [line for fact in facts for line in paragraph(fact, width)],
        titled("To work on", listed, palette),
        titled("Could not be asked", problems, palette),
    )


def _opening(body: bytes, width: int) -> Text:
    card = decode_card(body)
    line = literal("- " + first_words(card.prompt))
    line.truncate(width, overflow="ellipsis")
    return line
