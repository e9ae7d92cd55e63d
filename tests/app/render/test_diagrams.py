"""Mermaid flowcharts as text."""

import re
from contextlib import suppress
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rung.app.render.diagram import DiagramError, draw_diagram
from rung.app.render.diagram.parser import parse
from rung.app.render.palette import DARK, PLAIN
from rung.content.model.marks import MARK_END, MARK_START

CAUSES = "demand --> fare & bookings; fare --> bookings"
LOOP = "a[Fit] --> b[Check] --> c{Good?} -->|yes| d(Ship); c -.->|no| a"
TREE = """graph TD
    a{Numeric?} -->|yes| b{A count?}
    a -->|no| c[Logistic]
    b -- yes --> d[Poisson]
    b -- no --> e[Linear]"""


def drawn(source, width=74, palette=DARK):
    return "\n".join(line.plain for line in draw_diagram(source, width, palette))


def picture(text):
    return dedent(text).strip("\n")


def test_a_causal_graph_with_an_edge_that_skips_a_step():
    assert drawn(f"graph TD; {CAUSES}") == picture("""
         ┌────────┐
         │ demand ├───┐
         └───┬────┘   │
             ▼        │
          ┌──────┐    │
          │ fare │    │
          └──┬───┘    │
             ▼        │
        ┌──────────┐  │
        │ bookings │◄─┘
        └──────────┘
    """)


def test_a_pipeline_that_loops_back():
    assert drawn(f"graph LR; {LOOP}") == picture("""
        ┌─────┐  ┌───────┐  ╔═══════╗       ╭──────╮
        │ Fit ├─►│ Check ├─►║ Good? ╟──yes─►│ Ship │
        └─────┘  └───────┘  ╚═══╤═══╝       ╰──────╯
           ▲                    ╎
           └╌╌╌╌╌╌no╌╌╌╌╌╌╌╌╌╌╌╌┘
    """)


def test_a_decision_tree():
    assert drawn(TREE) == picture("""
                     ╔══════════╗
                     ║ Numeric? ║
                     ╚════╤═════╝
                   ┌──────┴─────┐
                  yes           no
                   ▼            ▼
              ╔══════════╗ ┌──────────┐
              ║ A count? ║ │ Logistic │
              ╚════╤═════╝ └──────────┘
             ┌─────┴────┐
            yes         no
             ▼          ▼
        ┌─────────┐ ┌────────┐
        │ Poisson │ │ Linear │
        └─────────┘ └────────┘
    """)


def test_a_tree_too_wide_for_boxes_is_an_outline():
    assert drawn(TREE, 24) == picture("""
        Numeric?
        ├─► yes: A count?
        │   ├─► yes: Poisson
        │   └─► no: Linear
        └─► no: Logistic
    """)


def test_double_width_text():
    assert drawn("graph LR; a[需要] -->|予測| b") == picture("""
        ┌──────┐        ┌───┐
        │ 需要 ├──予測─►│ b │
        └──────┘        └───┘
    """)


def test_a_row_that_is_too_wide_runs_down_instead():
    assert drawn(f"graph LR; {CAUSES}", 30) == drawn(f"graph TD; {CAUSES}", 30)


def test_screen_readers_get_a_sentence_for_each_edge():
    source = "graph TD; a{Big?} -->|yes| b[Stop]; a -.-> c[Stop]; b --- d; e"
    assert drawn(source, palette=PLAIN).splitlines() == [
        '"Big?", yes, leads to "Stop" (b).',
        '"Big?" leads to "Stop" (c) by a dashed arrow.',
        '"Stop" (b) is linked with "d".',
        '"e" stands alone.',
    ]


def test_an_edge_from_a_node_to_itself_is_put_in_words():
    assert drawn("graph TD; a --> a") == '"a" leads to "a".'


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('a["f(x); 5%% [bold]"] %% a comment', "f(x); 5%% [bold]"),
        ("a[ one <br/> two ]", "one\ntwo"),
        ("a[p #lt; 0.05 &amp; #35;1]", "p < 0.05 & #1"),
        ("a[first]; a(second); a", "second"),
    ],
)
def test_node_text(written, text):
    assert parse(f"%% title\r\nflowchart TB\r\n{written}\r\n").nodes["a"].text == text


def test_text_cannot_drive_the_terminal():
    for palette in (DARK, PLAIN):
        assert "\x1b" not in drawn("graph TD; a[\x1bc] -->|\x1bc| b", palette=palette)


def test_a_cloze_blank_takes_no_room():
    assert drawn(f"graph TD; a[x {MARK_START}y{MARK_END}]") == drawn("graph TD; a[x y]")


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("", 1, "flowchart TD"),
        ("\nsequenceDiagram", 2, "sequenceDiagram"),
        ("graph RL\na", 1, "graph RL"),
        ("graph TD", 1, "no nodes"),
        ("graph TD\na\nsubgraph one", 3, "subgraph"),
        ("graph TD\n\na ==> b", 3, "==>"),
        ("graph TD\na ---o b", 2, "---o"),
        ("graph TD\na -->\nb", 2, "name of a node"),
        ("graph TD\na((round))", 2, "shapes"),
        ("graph TD\na[f(x)]", 2, "quotes"),
        ("graph TD\na[<b>x</b>]", 2, "<b>"),
        ("graph TD\n" + "\n".join(f"n{n}" for n in range(31)), 32, "30 nodes"),
        ("graph TD\n" + "a --> b\n" * 41, 42, "40 edges"),
        (f"graph TD\na[{'x' * 201}]", 2, "200 characters"),
        ("graph TD;" + " " * 10_000, 1, "10000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_cause_and_line(source, line, cause):
    with pytest.raises(DiagramError, match=re.escape(cause)) as caught:
        draw_diagram(source, 74, DARK)
    assert caught.value.line == line


names = st.sampled_from("ABCDEFG")
pairs = st.lists(st.tuples(names, names).filter(lambda p: p[0] != p[1]), min_size=1, max_size=9)
directions = st.sampled_from(["TD", "LR"])
widths = st.integers(30, 96)


@given(pairs, directions, widths, st.sampled_from([DARK, PLAIN]), st.data())
def test_every_label_appears_within_the_width(pairs, direction, width, palette, data):
    arrows = st.sampled_from(["-->", "---", "-.->"])
    padding = st.sampled_from(["", " 需要予測のモデル", " and several more words", "<br>é"])
    source = f"graph {direction}\n" + "\n".join(
        f"{a}[{a}{data.draw(padding)}] {data.draw(arrows)}|e{n}{data.draw(padding)}| {b}"
        for n, (a, b) in enumerate(pairs)
    )
    lines = draw_diagram(source, width, palette)
    assert max(line.cell_len for line in lines) <= width
    text = "\n".join(line.plain for line in lines)
    assert all(f"e{n}" in text and a in text and b in text for n, (a, b) in enumerate(pairs))


UP, DOWN, LEFT, RIGHT = (0, -1), (0, 1), (-1, 0), (1, 0)
ARMS = {UP: "│└┘├┤┴┼", DOWN: "│┌┐├┤┬┼", LEFT: "─┐┘┤┬┴┼", RIGHT: "─┌└├┬┴┼"}
HEADS = {"▲": UP, "▼": DOWN, "◄": LEFT, "►": RIGHT}


def edges_read_from(text):
    """Follow each arrowhead's line, down every branch, to the round boxes it could come from."""
    grid = {(x, y): c for y, row in enumerate(text.split("\n")) for x, c in enumerate(row)}
    boxes = {}
    for left, top in (cell for cell in grid if grid[cell] == "╭"):
        right = next(x for x in range(left, 200) if grid[x, top] == "╮")
        bottom = next(y for y in range(top, 200) if grid[left, y] == "╰")
        cells = [(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)]
        boxes |= dict.fromkeys(cells, next(grid[cell] for cell in cells if grid[cell].isalpha()))

    def sources(x, y, dx, dy):
        cell = x + dx, y + dy
        if cell in boxes:
            return [boxes[cell]]
        if grid[cell] in HEADS:
            return []
        if grid[cell] in "│─":
            return sources(*cell, dx, dy)
        assert grid[cell] in ARMS[-dx, -dy]
        onward = [arm for arm in ARMS if grid[cell] in ARMS[arm] and arm != (-dx, -dy)]
        return [name for arm in onward for name in sources(*cell, *arm)]

    heads = [(*cell, *HEADS[grid[cell]]) for cell in grid if grid[cell] in HEADS]
    return [(a, boxes[x + dx, y + dy]) for x, y, dx, dy in heads for a in sources(x, y, -dx, -dy)]


@settings(max_examples=200)
@given(pairs, directions, widths)
def test_the_lines_show_every_edge_and_no_other(pairs, direction, width):
    source = f"graph {direction};" + ";".join(f"{a}({a}) --> {b}({b})" for a, b in pairs)
    text = drawn(source, width)
    if "╭" in text:
        assert sorted(edges_read_from(text)) == sorted(pairs)


fragments = st.sampled_from(
    [*'ab[](){}|&;"\n \t需\u0301\u200d', "-->", "---", "-.->", "--", "%%", "<br>", "#27;", "end"]
)


@given(st.lists(fragments).map("".join) | st.text(), st.integers(2, 96))
def test_any_source_gives_lines_or_an_error(junk, width):
    for source in (junk, f"graph TD;{junk}", f'graph LR;a["{junk}"] -->|"{junk}"| b'):
        with suppress(DiagramError):
            assert max(line.cell_len for line in draw_diagram(source, width, DARK)) <= width
