"""A card that is being added, as lines: how it will be asked, and what is hidden behind it."""

from collections.abc import Sequence

from rung.app.authoring.new_card import NewCard
from rung.app.common.words import counted
from rung.app.render.code import listing
from rung.app.render.lines import Lines, stacked
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.views.first_words import first_words
from rung.app.views.question_text import detail_lines, example_lines, titled, why_lines
from rung.content.model.cards import Card


def preview_lines(new: NewCard, width: int, palette: Palette) -> Lines:
    question, card = new.question, new.question.card
    choices = (f"- {'✓ ' if choice.right else ''}{choice.text}" for choice in card.choices)
    answer = card.revealed or question.back
    scripts = (
        titled(script.role.capitalize(), listing(script.source, "python", width, palette), palette)
        for role in ("starter", "cases", "driver", "reference")
        for script in card.scripts_of(role)
    )
    return stacked(
        render_markdown(question.prompt, width, palette),
        render_markdown("\n".join(choices), width, palette),
        example_lines(question.input, width, palette),
        titled("Answer", render_markdown(answer, width, palette), palette),
        [] if answer or card.choices else detail_lines(question.solution(), width, palette),
        why_lines(question, width, palette),
        *scripts,
    )


def duplicate_notice(duplicates: Sequence[tuple[str, Card]]) -> str:
    course, card = duplicates[0]
    answer = f", with the answer “{first_words(card.answer[:400])[:40]}”" if card.answer else ""
    others = f" So does {counted(len(duplicates) - 1, 'other')}." if duplicates[1:] else ""
    return f"{course}/{card.id} already asks this{answer}.{others}"
