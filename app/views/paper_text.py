"""What every front shows of a paper that is being sat."""

from rich.text import Text

from rung.app.common.words import counted
from rung.app.exams.papers import Paper
from rung.app.exams.sitting import ExamSitting
from rung.app.render.lines import Lines, indented, literal, paragraph, stacked
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.views.first_words import first_words_unspoilt

PAPER_WARNING = (
    "Code cannot be confined on this machine. Your code would run along with any that came in "
    "this paper, which could read, change or send your files. Trust it only if you would run any "
    "program from whoever gave you the paper."
)


def points_text(points: float) -> str:
    return "1 point" if points == 1 else f"{points:g} points"


def facts(paper: Paper) -> list[str]:
    """Its questions, its points and any time limit."""
    found = [counted(len(paper.items), "question"), points_text(sum(i.points for i in paper.items))]
    return [*found, counted(paper.minutes, "minute")] if paper.minutes else found


def cover_lines(paper: Paper, width: int, palette: Palette) -> Lines:
    between = ", " if palette.plain else " · "
    return stacked(
        paragraph(paper.title, width, f"bold {palette.accent}")
        + paragraph(between.join(filter(None, [*facts(paper), paper.name])), width, palette.muted),
        render_markdown(paper.instructions, width, palette),
    )


def invitation(sitting: ExamSitting) -> str:
    if sitting.submission.saved:
        return "Your earlier answers are here. Press Enter to go on."
    return "Answers are saved as you give them. Press Enter to start."


def time_left(sitting: ExamSitting) -> str:
    """Nothing where there is no limit."""
    if (left := sitting.seconds_left) is None:
        return ""
    minutes, seconds = divmod(max(0, round(left)), 60)
    return f"{minutes}:{seconds:02} left"


def question_list(sitting: ExamSitting, width: int, palette: Palette) -> list[Lines]:
    """For each question, its state and first words, and why its answer cannot be read."""
    blank, unreadable = sitting.unanswered, sitting.unreadable
    listed = []
    for position, item in enumerate(sitting.paper.items):
        state, style = "answered", palette.muted
        if position in unreadable:
            state, style = "unreadable", palette.bad
        elif position in sitting.submission.flagged:
            state, style = "flagged", palette.warning
        elif position in blank:
            state, style = "blank", palette.warning
        prompt = literal(first_words_unspoilt(item.prompt))
        line = Text.assemble(f"{position + 1:>3} ", (f"{state:11}", style), prompt)
        line.truncate(width, overflow="ellipsis")
        why = paragraph(unreadable[position], width - 4, style) if position in unreadable else []
        listed.append([line, *indented(why, "    ")])
    return listed


def hand_in_label(sitting: ExamSitting) -> str:
    faults = []
    if sitting.unanswered:
        faults.append(f"{counted(len(sitting.unanswered), 'question')} blank")
    if sitting.unreadable:
        faults.append(f"{counted(len(sitting.unreadable), 'answer')} unreadable")
    return f"Hand in, with {' and '.join(faults)}" if faults else "Hand in"
