"""Statistics as lines, with plots."""

import math
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from rich.text import Text

from rung.app.collection.statistics import Rate, Statistics
from rung.app.common.words import counted
from rung.app.render.figure import spec
from rung.app.render.figure.draw import draw_figure
from rung.app.render.inline import plain_text
from rung.app.render.lines import Lines, literal, paragraph, stacked
from rung.app.render.palette import Palette
from rung.app.views.card_text import first_words
from rung.app.views.question_text import beside, titled

if TYPE_CHECKING:
    from rung.scheduler.recall_model import Recall

_SHADES = "·░▒▓█"
_ROWS_SHOWN = 10


def recall_sentence(recall: "Recall | None") -> str:
    if not recall:
        return ""
    source = "your own recall model, which beats FSRS on your log" if recall.uses_model else "FSRS"
    return f"Asked everything today, you would remember about {recall.today:.0%}, by {source}."


def statistics_lines(stats: Statistics, recall: str, width: int, palette: Palette) -> Lines:
    answers = sum(stats.answers_by_day.values())
    totals = f"{counted(answers, 'answer')} in {counted(stats.minutes, 'minute')}"
    headline = f"A streak of {counted(stats.streak, 'day')} · {totals}"
    most = max([*stats.cards_per_rung.values(), 1])
    rungs = [(_gap(gap), n / most, f"{n:,}") for gap, n in stats.cards_per_rung.items()]
    by_rung = [rate._replace(name=_gap(int(rate.name))) for rate in stats.by_rung]
    weakest = [
        f"{c['misses']} of {c['misses'] + c['passes']}  {first_words(c['prompt'])}"
        for c in stats.weakest
    ]
    mistakes = [f"{m['times']}×  {m['id']}: {plain_text(m['message'])}" for m in stats.mistakes]
    return stacked(
        paragraph(headline, width, f"bold {palette.accent}") + paragraph(recall, width),
        titled("Answers each day", _calendar(stats, width, palette), palette),
        _plot(_load(stats.load), width, 9, palette) if any(stats.load) else [],
        beside(
            [
                ("Cards per rung", lambda each: _bars(rungs, each, palette)),
                ("Pass rate by rung", lambda each: _rates(by_rung, each, palette)),
            ],
            width,
            palette,
        ),
        titled("Pass rate by lesson", _rates(stats.by_lesson, width, palette), palette),
        titled("Pass rate by tag", _rates(stats.by_tag, width, palette), palette),
        titled("Most often missed", [_cut(text, width) for text in weakest], palette),
        titled("Repeated mistakes", [_cut(text, width) for text in mistakes], palette),
        _plot(_calibration(stats.calibration), min(width, 60), 13, palette)
        if stats.calibration
        else [],
    )


def _gap(days: int) -> str:
    return counted(days, "day") if days else "to come"


def _cut(text: str, width: int) -> Text:
    line = literal(text)
    line.truncate(width, overflow="ellipsis")
    return line


def _calendar(stats: Statistics, width: int, palette: Palette) -> Lines:
    """A column for each week. Shades, not only colours, show the count."""
    weeks = min(53, (width - 5) // 2)
    first = stats.today - date.fromordinal(stats.today).weekday() - 7 * (weeks - 1)
    most = max([1, *(n for day, n in stats.answers_by_day.items() if first <= day <= stats.today)])
    months = ""
    for week in range(weeks - 1):
        if (monday := date.fromordinal(first + 7 * week)).day <= 7:
            months = months.ljust(4 + 2 * week) + f"{monday:%b}"
    lines = [Text(months, palette.muted)]
    for weekday, name in enumerate(("Mon", "", "Wed", "", "Fri", "", "Sun")):
        line = Text.assemble((f"{name:4}", palette.muted))
        for day in range(first + weekday, stats.today + 1, 7):
            level = math.ceil(4 * stats.answers_by_day.get(day, 0) / most)
            line.append(
                _SHADES[level] * 2 if level else "· ", palette.good if level else palette.muted
            )
        lines.append(line)
    return lines


def _bars(rows: Sequence[tuple[str, float, str]], width: int, palette: Palette) -> Lines:
    """Each row is a name, the share of the bar to fill, and the text that follows it."""
    longest_name = max((literal(name).cell_len for name, _, _ in rows), default=0)
    longest_text = max((len(text) for _, _, text in rows), default=0)
    name_width = min(longest_name, width // 2)
    room = max(4, min(40, width - name_width - longest_text - 2))
    lines = []
    for name, share, text in rows:
        label, filled = _cut(name, name_width), round(share * room)
        label.pad_right(name_width - label.cell_len + 1)
        lines.append(
            Text.assemble(label, ("━" * filled, palette.accent), " " * (room - filled + 1), text)
        )
    return lines


def _rates(rates: Sequence[Rate], width: int, palette: Palette) -> Lines:
    rows = [(r.name, r.rate, f"{r.rate:4.0%} of {r.reviews:,}") for r in rates[:_ROWS_SHOWN]]
    return _bars(rows, width, palette)


def _load(load: list[int]) -> spec.Panel:
    bars = spec.Histogram("", list(map(float, range(len(load) + 1))), list(map(float, load)))
    days = spec.Axis("days from today")
    return spec.Panel("Reviews due in the next 30 days", days, spec.Axis(), [bars])


def _calibration(rates: Sequence[Rate]) -> spec.Panel:
    percent = spec.Interval(0, 100)
    you = spec.Scatter("you", [float(r.name) for r in rates], [100 * r.rate for r in rates])
    perfect = spec.Line("perfectly judged", [0.0, 100.0], [0.0, 100.0])
    sure, right = spec.Axis("% sure", percent), spec.Axis("% right", percent)
    return spec.Panel("Do you know what you know?", sure, right, [perfect, you])


def _plot(panel: spec.Panel, width: int, rows: int, palette: Palette) -> Lines:
    return draw_figure(spec.Figure([panel]), width, rows, palette).lines
