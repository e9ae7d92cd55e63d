"""The parts of a lesson that are only read, as lines for any front."""

from collections.abc import Callable
from itertools import groupby
from typing import TYPE_CHECKING
from urllib.parse import quote

from rich.text import Text

from rung.app.collection.lessons import MappedLesson
from rung.app.collection.verification import footer
from rung.app.common.words import counted
from rung.app.questions.question import Question
from rung.app.questions.verdict import Detail, Verdict
from rung.app.render.code import listing, squeezed
from rung.app.render.inline import badge, inline
from rung.app.render.lines import Lines, literal, paragraph, side_by_side, stacked, wrapped
from rung.app.render.markdown import render_markdown, render_passage
from rung.app.render.palette import Palette
from rung.app.study.lesson import FINISH, Given, LessonPlayer
from rung.app.views import question_text
from rung.app.views.first_words import first_words_unspoilt
from rung.app.views.schedule_text import describe_rule
from rung.content.model.cards import Card
from rung.content.model.lesson import Block, Columns, Label, Listing, Passage, Section
from rung.content.parsing.placeholders import escaped

if TYPE_CHECKING:
    from rung.app.sandbox.worker.messages import Reply

NO_VALUES = "The values in this text could not be computed."
_MAX_OUTPUT_LINES = 200
_NARROWEST_COLUMN = 22
_LANGUAGE_NAMES = {"sql": "SQL", "sh": "Shell"}
_CAUTIONS = ("trap", "warning", "caution")
_KEYSTONES = ("outcome", "remember", "takeaway")


def tone_of(box: str) -> str:
    """The name of a box's colour in the palette."""
    return "warning" if box in _CAUTIONS else "good" if box in _KEYSTONES else "accent"


def static_lines(block: Block, fill: Callable[[str], str], width: int, palette: Palette) -> Lines:
    if isinstance(block, Passage):
        return render_passage(fill(block.markdown), width, palette)
    if isinstance(block, Columns):
        return _columns(block, fill, width, palette)
    assert isinstance(block, Label)
    title = inline(fill(block.title), palette)
    title.stylize_before("bold")
    name = literal(block.name, f"bold {getattr(palette, tone_of(block.box))}")
    label = Text(": " if palette.plain else " · ").join(filter(None, [name, title]))
    if block.badge:
        label = Text.assemble(label, " ", badge(block.badge, palette))
    return wrapped(label, width)


def _columns(block: Columns, fill: Callable[[str], str], width: int, palette: Palette) -> Lines:
    each = (width - 3 * (block.across - 1)) // block.across
    beside = each >= _NARROWEST_COLUMN and not palette.plain
    cell_width = each if beside else width
    cells = []
    for title, markdown in block.cells:
        heading = render_markdown(f"### {fill(title)}", cell_width, palette) if title else []
        cells.append(heading + render_markdown(fill(markdown), cell_width, palette))
    if not beside:
        return stacked(*cells)
    rule = Text("─┼─".join(["─" * each] * block.across), palette.muted)
    rows = (cells[start : start + block.across] for start in range(0, len(cells), block.across))
    gap = Text(" │ ", palette.muted)
    return [line for row in rows for line in (rule, *side_by_side(row, each, gap))][1:]


def heading_lines(player: LessonPlayer, page: Section, width: int, palette: Palette) -> Lines:
    lesson = player.lesson
    if page is not lesson.opening:
        number = f"{player.pages.index(page)}. " if page in lesson.core else ""
        return wrapped(titled_section(page, number, palette), width)
    placing = [f"Week {v}" if k == "week" else v for k, v in lesson.front_matter.placing]
    if here := _mapped(player):
        placing.insert(0, f"Lesson {here.position} of {len(player.course_map)}")
    if minutes := lesson.outline.minutes:
        placing.append(counted(minutes, "minute"))
    title = paragraph(lesson.title, width, f"bold {palette.accent}")
    about = paragraph(" · ".join(placing), width, palette.muted) if placing else []
    return stacked(title + about, render_markdown(prerequisites(player), width, palette))


def titled_section(section: Section, prefix: str, palette: Palette) -> Text:
    title = Text.assemble(prefix, inline(section.title, palette), style=f"bold {palette.accent}")
    facts = Text(f"  {section.minutes} min" if section.minutes else "", palette.muted)
    line = Text.assemble(title, facts)
    return Text.assemble(line, "  ", badge("advanced", palette)) if section.advanced else line


def prerequisites(player: LessonPlayer) -> str:
    """In Markdown. They advise, and never lock."""
    earlier = [m for m in player.course_map if m.outline.id in player.lesson.front_matter.after]
    named = [_link(player, m) + ("" if m.completed else " (not yet taken)") for m in earlier]
    return f"Builds on {', '.join(named)}." if named else ""


def finish_markdown(player: LessonPlayer) -> str:
    lesson, cards = player.lesson, counted(len(player.lesson.cards), "card")
    if player.completed:
        state = f"**{completion(player)}**"
    else:
        left = ", ".join(f"[{s.title or 'the opening'}](#{s.anchor})" for s in player.unfinished)
        state = f"**Not complete yet.** Still to finish: {left}."
        if lesson.cards:
            state += f" Then its {cards} will join your reviews."
    parts = [state]
    if lesson.cards:
        parts.append(describe_rule(player.rule))
    if lesson.optional:
        minutes = sum(chapter.minutes for chapter in lesson.optional)
        time = f", {minutes} minutes in all" if minutes else ""
        parts.append(f"The next page has optional reading{time}. None of it is required.")
    here = _mapped(player)
    if here and here.position < len(player.course_map):
        parts.append(f"Next lesson: {_link(player, player.course_map[here.position])}.")
    return "\n\n".join(parts)


def finish_lines(player: LessonPlayer, width: int, palette: Palette) -> Lines:
    preview = []
    # One row for a cloze, whose other cards would show the first one's answer.
    for card in (next(cards) for _, cards in groupby(player.lesson.cards, lambda c: c.note)):
        prompt = literal(first_words_unspoilt(card.prompt))
        line = Text.assemble((f"{card.kind:8}", palette.muted), prompt)
        line.truncate(width, overflow="ellipsis")
        preview.append(line)
    return stacked(
        render_markdown(finish_markdown(player), width, palette),
        question_text.titled("Its cards", preview, palette),
        paragraph(footer(player.root, player.file, player.lesson), width, palette.muted),
    )


def page_markdown(player: LessonPlayer, page: Section) -> str:
    """What Rung adds to a page, for the sake of its links."""
    if page.anchor == FINISH:
        return finish_markdown(player)
    return prerequisites(player) if page is player.lesson.opening else ""


def completion(player: LessonPlayer) -> str:
    cards = player.lesson.cards
    if not cards:
        return "Lesson complete."
    return f"Lesson complete. {counted(len(cards), 'card')} joined your reviews."


def listing_caption(block: Listing, edited: bool, width: int, palette: Palette) -> Lines:
    language = _LANGUAGE_NAMES.get(block.script.language, block.script.language.title())
    facts = "run it here; rung check does too" if block.runs else "to read or copy"
    if edited:
        facts = "edited"
    return paragraph(f"{language} · {facts}", width, palette.muted)


def output_lines(result: "Reply | str", width: int, palette: Palette) -> Lines:
    """What a listing printed, or a word on why there is nothing yet."""
    if isinstance(result, str):
        return [Text(), *paragraph(result, width, palette.muted)] if result else []
    printed = result.printed.rstrip()
    if not printed and not result.failure and not result.plots:
        printed = "(nothing)"
    lines = paragraph(squeezed(printed, width), width)[:_MAX_OUTPUT_LINES] if printed else []
    lines = stacked(lines, question_text.plot_lines(result.plots, width, palette))
    failure = question_text.failure_lines(result.failure, width, palette) if result.failure else []
    return [Text(), *stacked(question_text.titled("Output", lines, palette), failure)]


def invitation(card: Card) -> str:
    if card.is_prediction:
        return "Predict first"
    return "Write first" if card.write else "Your turn"


def recap_lines(question: Question, given: Given, width: int, palette: Palette) -> Lines:
    """A card that was answered on an earlier visit."""
    card = question.card
    prompt = render_markdown(card.revealed or question.prompt, width, palette)
    why = question_text.why_lines(question, width, palette)
    if question.is_self_graded:
        back = question_text.answer_lines(question, given.text, width, palette)
        return stacked(prompt, back, question_text.point_lines(question, width, palette), why)
    details, code = question.solution(), []
    if card.language:
        code = listing(given.text, card.language, width, palette)
    elif given.text:
        details = (Detail("You said", given.text), *details)
    verdict = Verdict.of(bool(given.passed), details)
    return stacked(prompt, code, question_text.verdict_lines(verdict, "", width, palette), why)


def _mapped(player: LessonPlayer) -> MappedLesson | None:
    return next((m for m in player.course_map if m.file == player.file), None)


def _link(player: LessonPlayer, lesson: MappedLesson) -> str:
    target = "../" * player.file.count("/") + lesson.file
    return f"[{escaped(lesson.outline.title)}]({quote(target)})"
