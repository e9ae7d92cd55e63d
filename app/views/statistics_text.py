"""Statistics as lines, with plots."""

import math
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from rich.text import Text

from rung.app.collection.practice_scores import PracticeScore
from rung.app.collection.statistics import Rate, Statistics, cards_query, rung_query
from rung.app.common.words import counted
from rung.app.render.figure import spec
from rung.app.render.figure.draw import draw_figure
from rung.app.render.inline import plain_text
from rung.app.render.lines import Lines, literal, paragraph, stacked
from rung.app.render.palette import Palette
from rung.app.views.first_words import first_words
from rung.app.views.question_text import Column, beside, titled
from rung.scheduler.days import Day, iso_date
from rung.scheduler.recall import Recall

_SHADES = "·░▒▓█"
_ROWS_SHOWN = 10
_PRACTISE = "Practise these cards"


class Row(NamedTuple):
    """A line of a table, the search for the cards that it is about, and the offer to practise."""

    line: Text
    query: str
    verb: str


class _Bar(NamedTuple):
    """A row before it is laid out: a name, the share of its bar to fill, and the text after it."""

    name: str
    share: float
    text: str
    query: str
    verb: str = _PRACTISE


def recall_sentence(recall: Recall | None) -> str:
    if not recall:
        return ""
    source = "your own recall model, which beats FSRS on your log" if recall.uses_model else "FSRS"
    return f"Asked everything today, you would remember about {recall.today:.0%}, by {source}."


def statistics_lines(stats: Statistics, recall: str, width: int, palette: Palette) -> Lines:
    return stacked(
        summary_lines(stats, recall, width, palette),
        *(
            titled(title, [row.line for row in rows], palette)
            for title, rows in tables(stats, width, palette).items()
        ),
        calibration_lines(stats, width, palette),
    )


def summary_lines(stats: Statistics, recall: str, width: int, palette: Palette) -> Lines:
    answers = sum(stats.answers_by_day.values())
    totals = f"{counted(answers, 'answer')} in {counted(stats.minutes, 'minute')}"
    headline = f"A streak of {counted(stats.streak, 'day')} · {totals}"
    columns: list[Column] = [("Answers each day", lambda each: _calendar(stats, each, palette))]
    if any(stats.load):
        title = "Reviews due in the next 30 days"
        columns.append((title, lambda each: _plot(_load(stats.load), each, 8, palette)))
    return stacked(
        paragraph(headline, width, f"bold {palette.accent}") + paragraph(recall, width),
        beside(columns, width, palette),
    )


def tables(stats: Statistics, width: int, palette: Palette) -> dict[str, list[Row]]:
    """By title, with what most needs work first."""
    most = max([*stats.cards_per_rung.values(), 1])
    rungs = [
        _Bar(_gap(gap), count / most, f"{count:,}", rung_query(gap))
        for gap, count in stats.cards_per_rung.items()
    ]
    by_rung = [rate._replace(name=_gap(int(rate.name))) for rate in stats.by_rung]
    tests = [_test_bar(day, score) for day, score in stats.tests[:_ROWS_SHOWN]]

    def card_row(card: dict[str, Any], text: str) -> Row:
        return Row(_cut(text, width), cards_query([card["id"]]), "Practise this card")

    return {
        "Most often missed": [
            card_row(c, f"{c['misses']} of {c['misses'] + c['passes']}  {first_words(c['prompt'])}")
            for c in stats.weakest
        ],
        "Repeated mistakes": [
            card_row(m, f"{m['times']}×  {m['id']}: {plain_text(m['message'])}")
            for m in stats.mistakes
        ],
        "Practice tests": _bars(tests, width, palette),
        "Pass rate by lesson": _rates(stats.by_lesson, width, palette),
        "Pass rate by tag": _rates(stats.by_tag, width, palette),
        "Pass rate by rung": _rates(by_rung, width, palette),
        "Cards per rung": _bars(rungs, width, palette),
    }


def calibration_lines(stats: Statistics, width: int, palette: Palette) -> Lines:
    if not stats.calibration:
        return []
    return _plot(_calibration(stats.calibration), min(width, 60), 13, palette)


def _test_bar(day: Day, score: PracticeScore) -> _Bar:
    share = score.earned / score.out_of if score.out_of else 0.0
    return _Bar(
        f"{iso_date(day)} {score.title}",
        share,
        f"{share:4.0%} of {score.out_of:g} pt",
        cards_query(score.missed or score.passed),
        "Practise what you missed" if score.missed else _PRACTISE,
    )


def _gap(days: int) -> str:
    return counted(days, "day") if days else "not started"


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


def _bars(bars: Sequence[_Bar], width: int, palette: Palette) -> list[Row]:
    longest_name = max((literal(bar.name).cell_len for bar in bars), default=0)
    longest_text = max((len(bar.text) for bar in bars), default=0)
    name_width = min(longest_name, width // 2)
    room = max(4, min(40, width - name_width - longest_text - 2))
    rows = []
    for bar in bars:
        label, filled = _cut(bar.name, name_width), round(bar.share * room)
        label.pad_right(name_width - label.cell_len + 1)
        line = Text.assemble(
            label, ("━" * filled, palette.accent), " " * (room - filled + 1), bar.text
        )
        rows.append(Row(line, bar.query, bar.verb))
    return rows


def _rates(rates: Sequence[Rate], width: int, palette: Palette) -> list[Row]:
    bars = [
        _Bar(rate.name, rate.rate, f"{rate.rate:4.0%} of {rate.reviews:,}", rate.query)
        for rate in rates[:_ROWS_SHOWN]
    ]
    return _bars(bars, width, palette)


def _load(load: list[int]) -> spec.Panel:
    bars = spec.Histogram("", list(map(float, range(len(load) + 1))), list(map(float, load)))
    days = spec.Axis("days from today")
    return spec.Panel("", days, spec.Axis(), [bars])


def _calibration(rates: Sequence[Rate]) -> spec.Panel:
    percent = spec.Interval(0, 100)
    you = spec.Scatter("you", [float(r.name) for r in rates], [100 * r.rate for r in rates])
    perfect = spec.Line("perfectly judged", [0.0, 100.0], [0.0, 100.0])
    sure, right = spec.Axis("% sure", percent), spec.Axis("% right", percent)
    return spec.Panel("Do you know what you know?", sure, right, [perfect, you])


def _plot(panel: spec.Panel, width: int, rows: int, palette: Palette) -> Lines:
    return draw_figure(spec.Figure([panel]), width, rows, palette).lines
