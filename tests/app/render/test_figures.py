"""Figures, from an author's script to the lines on screen."""

import math
import subprocess
import sys

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rung.app.render.figure import spec
from rung.app.render.figure.controls import nudged, with_settings
from rung.app.render.figure.describe import describe
from rung.app.render.figure.draw import draw_figure
from rung.app.render.figure.pixels import Pixels
from rung.app.render.figure.scale import TICK_WIDTH, linear_scale
from rung.app.render.palette import DARK, LIGHT, TERMINAL
from rung.app.render.pictures.fitting import Graphics
from rung.app.sandbox.worker.figure import FigureBuilder

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)

INTERACTIVE = """
plot = fig.plot("Data", x="x", y="y", xlim=(0, 10), ylim=(0, 10))
x, y = plot.handle("point", 2, 3)
plot.handle("other", 9, 9)
gain = fig.slider("gain", 0.001, 1000.0, log=True)
fig.slider("degree", 1, 15, 3)
fig.toggle("curved")
fig.plot("Echo").line([0, x], [0, -y * gain], f"gain {gain:.3g}")
fig.readout("product", x * y * gain)
fig.readout("verdict", "far too large" if gain > 1 else "ok")
"""


def built(source, **settings):
    fig = FigureBuilder(settings)
    exec(source, {"fig": fig, "np": np, "pd": pd, "rng": np.random.default_rng(0)})
    return sent(fig.finish())


def sent(figure):
    return msgspec.msgpack.decode(msgspec.msgpack.encode(figure), type=spec.Figure)


def rows(figure, width=76, height=20):
    return [line.plain for line in draw_figure(figure, width, height, DARK).lines]


def cells(lines, glyph):
    return [(x, y) for y, line in enumerate(lines) for x, c in enumerate(line) if c == glyph]


def is_braille(glyph):
    return "\u2800" < glyph <= "\u28ff"


def test_a_point_is_level_with_its_ticks():
    lines = rows(built("fig.plot(xlim=(0, 10), ylim=(0, 100)).scatter(4, 60)"), 60, 13)
    [(x, y)] = cells(lines, "•")
    assert lines[y].split()[:2] == ["60", "┤"]
    assert (lines[-2][x], lines[-1][x]) == ("┬", "4")


def test_decades_are_evenly_spaced_on_a_log_axis():
    lines = rows(built("fig.plot(xlog=True).scatter([0, 0.01, 1, 100], 1)"))
    left, middle, right = sorted(x for quarter in "▘▝▖▗" for x, _ in cells(lines, quarter))
    assert abs((right - middle) - (middle - left)) <= 1
    assert lines[-2][middle] == "1"


def test_a_line_breaks_at_a_gap_and_stays_inside_its_axes():
    lines = rows(built("fig.plot(xlim=(0, 4)).line([-1e9, 1, 2, 3, 1e9], [1, 1, np.nan, 1, 1])"))
    [line] = [line for line in lines if any(map(is_braille, line))]
    assert [all(map(is_braille, piece)) for piece in line.partition("┤")[2].split()] == [True] * 2


def test_bars_are_in_proportion_and_negatives_go_left():
    lines = rows(built("fig.plot().bars(['a', 'b', 'c'], [4, 2, -2])"), 60, 6)[:5:2]
    a, b, c = (line.count("█") for line in lines)
    assert abs(a - 2 * b) <= 1 and abs(b - c) <= 1
    assert lines[2].rindex("█") < lines[2].index("│") < lines[0].index("█")
    assert [line.split()[-1] for line in lines] == ["4", "2", "−2"]


def test_bars_that_do_not_fit_are_counted():
    assert "… and 15 more" in rows(built("fig.plot().bars(range(20), range(20))"), 60, 6)[-1]


def test_a_rare_value_shows_in_a_histogram():
    lines = rows(built("fig.plot().histogram([0] * 5000 + [10], bins=10)"))
    assert "▁" in lines[-3]


def test_contours_lie_at_their_level():
    source = "g = np.linspace(-2, 2, 90); fig.plot().contour(g, g, g**2 + g[:, None]**2, [1])"
    [circle] = built(source).panels[0].series
    assert np.hypot(circle.x, circle.y) == pytest.approx(1, abs=0.01)


def test_series_differ_without_colour_and_match_across_panels():
    lines = rows(
        built("""
a, b = fig.plot(), fig.plot()
a.scatter(0, 0, "cats"); a.scatter(1, 1, "dogs"); b.scatter(0, 0, "dogs")
a.line([0, 1], 0.3, "fit"); a.line([0, 1], 0.6, "truth")""")
    )
    assert lines[-1].split() == ["•", "cats", "×", "dogs", "⠒⠒⠒⠒", "fit", "⠒⠒", "⠒⠒", "truth"]
    assert len(cells(lines[:-1], "×")) == 2


def test_thinning_keeps_spikes_gaps_and_the_count():
    figure = built("""
x = np.arange(100_000.0); y = rng.normal(size=len(x)); y[777] = 50; y[40_000:50_000] = np.nan
fig.plot().line(x, y); fig.plot().scatter(x, y)""")
    line, scatter = (panel.series[0] for panel in figure.panels)
    assert len(line.x) < 1000 and 50 in line.y and 50 in scatter.y
    assert sum(map(math.isnan, line.y)) == 1
    assert any(sentence.startswith("90000 points") for sentence in describe(figure))


def test_pandas_columns_with_missing_values_are_accepted():
    source = "s = pd.Series([1, None], ['a', 'b'], 'Int64'); fig.plot().bars(s.index, s)"
    assert "Bars: a 1; b n/a." in describe(built(source))


def test_an_author_cannot_drive_the_terminal():
    figure = built(r"t = '\x1b[2J\n[red]'; fig.plot(t, t, t).line(1, 1, t); fig.readout(t, t)")
    assert all(line.isprintable() for line in rows(figure) + describe(figure))


def test_a_handle_lands_under_the_pointer():
    figure = built(INTERACTIVE)
    drawn = draw_figure(figure, 76, 20, DARK)
    (right, top), (left, bottom) = cells(rows(figure), "◉")[:2]
    assert (drawn.control_at(left + 1, bottom), drawn.control_at(right, top + 1)) == (0, 1)
    assert drawn.control_at(70, 4) is None
    for cell in [(x, y) for x in range(left, right, 3) for y in range(top + 1, bottom)]:
        moved = with_settings(figure, {"point": drawn.setting_at(0, *cell)})
        assert cell in cells(rows(moved), "◉")
    assert drawn.setting_at(0, -50, 99) == (0, 0)


def test_sliders_and_toggles_answer_where_they_are_drawn():
    figure = built(INTERACTIVE)
    drawn = draw_figure(figure, 76, 20, DARK)
    x, y = cells(rows(figure), "●")[1]
    assert (drawn.control_at(x, y), drawn.setting_at(3, x, y)) == (3, 3)
    assert (drawn.setting_at(3, -9, 0), drawn.setting_at(3, 999, 0)) == (1, 15)
    [box] = cells(rows(figure), "[")
    assert (drawn.control_at(*box), drawn.setting_at(4, *box)) == (4, True)


@pytest.mark.parametrize("width", [40, 60, 76, 96])
def test_the_layout_holds_still_as_values_change(width):
    def landmarks(**settings):
        lines = rows(built(INTERACTIVE, **settings), width)
        return cells(lines, "└"), cells(lines, "[")

    assert landmarks() == landmarks(gain=0.00126, point=(9.25, 0.125)) == landmarks(gain=1000.0)


def test_settings_are_clamped_and_unsuitable_ones_ignored():
    fig = FigureBuilder({"a": 99.0, "b": 2.6, "c": (1.0, 2.0), "d": math.nan, "e": 1.0})
    values = [fig.slider(label, 0, 10, 5) for label in "abcd"]
    assert values == [10, 3, 5, 5] and {type(value) for value in values} == {int}
    assert fig.toggle("e") is False
    assert fig.slider("f", 0, 1, 0.25) == 0.25


@pytest.mark.parametrize(
    "arguments",
    ["0, 1, step=0.1", "-3.3, 7.1", "1e-4, 1e4, log=True", "1, 5000, log=True", "1., 2., log=True"],
)
def test_arrow_keys_take_a_slider_from_end_to_end(arguments):
    figure = built(f"fig.readout('a', fig.slider('a', {arguments}))")
    for direction, end in ((1, "high"), (-1, "low")):
        for _ in range(70):
            figure = with_settings(figure, {"a": nudged(figure.controls[0], direction, 0)})
            assert len(repr(figure.controls[0].value)) < 9
        assert figure.controls[0].value == getattr(figure.controls[0].range, end)


def test_arrow_keys_move_a_handle_along_one_axis():
    handle = built(INTERACTIVE, point=(2.03, 3.0)).controls[0]
    assert nudged(handle, 0, 1) == (2.03, 3.5)


def test_the_description_covers_plots_controls_and_readouts():
    sentences = describe(built(INTERACTIVE + "fig.describe('A point and its echo.')"))
    assert sentences[:2] == ["A point and its echo.", "Plot 1 of 2: Data."]
    assert "Line, gain 1: from (0, 0) to (2, −3)." in sentences
    assert "Control 4, degree: a slider from 1 to 15 in steps of 1, now 3." in sentences
    assert sentences[-2:] == ["product: 6.", "verdict: ok."]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("fig.plot()", "drew nothing"),
        ("fig.toggle('a'); fig.slider('a', 0, 1)", "two controls are labelled 'a'"),
        ("fig.plot().line([1, 2], [1, 2, 3])", "x has 2, y has 3"),
        ("fig.plot().line(['a'], [1])", "x must be real numbers"),
        ("fig.plot().line(np.eye(2), [1, 2])", "one dimension"),
        ("fig.plot([1], [2])", "takes titles"),
        ("fig.plot(xlim=(0, 1)).handle('a', 0, 0)", "needs xlim and ylim"),
        ("fig.plot(xlim=(0, 1), xlog=True)", "above zero"),
        ("fig.slider('a', 5, 1)", "from low to high"),
        ("fig.slider('a', 0, 1, step=0)", "step is positive"),
        ("p = fig.plot(); p.bars(['a'], [1]); p.line(1, 1)", "only with bars"),
        ("fig.plot().contour([1, 2, 3], [1, 2], np.ones((3, 2)))", "a row for each y"),
        ("for _ in range(7): fig.plot().line(1, 1)", "at most 6 plots"),
    ],
)
def test_misuse_is_explained(source, message):
    with pytest.raises((TypeError, ValueError), match=message):
        built(source)


def test_a_malformed_figure_does_not_decode():
    figure = built("fig.plot().line([1, 2], [3, 4])")
    figure.panels[0].series[0].x.pop()
    with pytest.raises(msgspec.ValidationError, match="lengths differ"):
        sent(figure)


def test_drawing_does_not_load_numpy():
    check = "import sys, rung.app.render.figure.draw; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


numbers = st.floats(-10, 10) | st.floats() | st.sampled_from([1e300, -1e300, 1e-300, 1 + 1e-10])
labels = st.text(max_size=12) | st.sampled_from(["", "a", "北京" * 30, "β̂", "❤️" * 40, "👩‍🔬"])


@st.composite
def intervals(draw, log):
    ends = st.floats(1e-300 if log else -1e300, 1e300) | st.floats(0.1, 10)
    low, high = sorted(draw(st.tuples(ends, ends)))
    return spec.Interval(low, high, log) if spec.distinct(low, high) else spec.Interval(1, 2, log)


@st.composite
def panels(draw):
    size = draw(st.integers(0, 4))
    column = st.lists(numbers, min_size=size, max_size=size)
    kinds = [st.builds(spec.Rule, labels, st.just(True), numbers)]
    if bars := draw(st.integers(0, 3)) == 3:
        names = st.lists(labels, min_size=size, max_size=size)
        kinds.append(st.builds(spec.Bars, labels, names, column))
    else:
        kinds += [st.builds(k, labels, column, column) for k in (spec.Line, spec.Scatter)]
        kinds += [
            st.builds(spec.Segments, labels, column, column),
            st.builds(spec.Contour, labels, column, column, numbers),
            st.builds(spec.Band, labels, column, column, column),
            st.builds(spec.Histogram, labels, column, column.map(lambda counts: counts[1:])),
            st.builds(spec.Rule, labels, st.just(False), numbers),
        ]
    logs = not bars and draw(st.booleans()), False
    axes = (spec.Axis(draw(labels), draw(st.none() | intervals(log)), log) for log in logs)
    return spec.Panel(draw(labels), *axes, draw(st.lists(st.one_of(kinds), max_size=4)))


@st.composite
def figures(draw):
    plots = draw(st.lists(panels(), max_size=3))
    along, fraction = draw(st.booleans().flatmap(intervals)), draw(st.floats(0, 1))
    step = draw(st.sampled_from([None, (along.high - along.low) / 7]))
    controls = [spec.Slider(f"s{draw(labels)}", along.clamped(along.at(fraction)), along, step)]
    controls.append(spec.Toggle(f"t{draw(labels)}", True))
    for index, plot in enumerate(plots):
        if (x := plot.x.limits) and (y := plot.y.limits) and not plot.bars:
            controls.append(spec.Handle(str(index), (x.low, y.high), index, x, y))
    readouts = draw(st.lists(st.builds(spec.Readout, labels, labels, st.booleans()), max_size=3))
    return sent(spec.Figure(plots, controls[draw(st.integers(0, 2)) :], readouts))


@seeded
@given(
    figures(),
    st.integers(30, 120) | st.integers(0, 30),
    st.integers(14, 30) | st.integers(0, 14),
    st.sampled_from([DARK, LIGHT, TERMINAL]),
)
def test_any_figure_fills_its_space_exactly(figure, width, height, palette):
    drawn = draw_figure(figure, width, height, palette, selected=0)
    assert len(drawn.lines) == height
    assert all(line.cell_len <= width for line in drawn.lines)
    describe(figure)
    drawn.control_at(width // 2, height // 2)
    for index, control in enumerate(figure.controls):
        for setting in (drawn.setting_at(index, width // 2, 3), nudged(control, 1, 0)):
            assert with_settings(figure, {control.label: setting}).controls[index].value == setting


@seeded
@given(numbers, numbers, st.integers(1, 100), st.sampled_from([2, 3, 9]), st.booleans())
def test_a_scale_shows_its_whole_range_with_distinct_ticks(low, high, size, spacing, on_edges):
    low, high = sorted([low, high])
    assume(spec.drawable(low) and spec.drawable(high) and spec.distinct(low, high))
    scale = linear_scale(low, high, size, spacing, on_edges)
    assert scale.position(low) > -0.01 and scale.position(high) < size + 0.01
    texts = [text for _, text in scale.ticks]
    assert len(set(texts)) == len(texts) >= 2
    assert max(map(len, texts)) <= TICK_WIDTH


def test_points_are_placed_finer_than_a_cell():
    def picture(y):
        source = f'fig.plot("P", xlim=(0, 1), ylim=(0, 1)).scatter([0, 0.5], [0, {y}])'
        return tuple(line.plain for line in draw_figure(built(source), 40, 9, DARK).lines)

    rows = sum("┤" in line or "│" in line for line in picture(0))
    assert len({picture(y) for y in np.linspace(0, 1, 60)}) >= 2 * rows - 2


@pytest.mark.parametrize("far", [1, 1e12, 1e299, math.inf, math.nan])
def test_every_series_is_drawn_in_pixels_wherever_its_values_lie(far):
    source = f"""
far = float("{far}")
plot = fig.plot("P", xlim=(0, 3), ylim=(0, 3))
for label in "abcdefgh":
    plot.scatter([1, 2, far], [2, -far, 1], label)
    plot.line([0, 1, far, 2], [0, far, -far, 1], label)
plot.band([0, 1, far], [0, -far, 0], [1, far, 2], "band")
plot.band([1], [1], [2], "thin")
plot.segments([0], [0], [far], [far])
plot.histogram([1, 1, 2], label="a"); plot.histogram([1, 2, 2], label="b")
plot.hline(2, "limit"); plot.vline(1)
"""
    pixels = Pixels(Graphics("sixel", 10, 20), "#181818")
    text = "\n".join(
        line.plain for line in draw_figure(built(source), 70, 20, DARK, 0, pixels).lines
    )
    [patch] = pixels.patches
    assert len(patch.image.getcolors(10**6)) > 8 and "limit" in text and "┈" not in text
