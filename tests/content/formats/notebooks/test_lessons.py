"""Notebooks with no questions, and the text of any notebook."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.content.formats.notebooks.beside import Beside, Bundle
from rung.content.formats.notebooks.ipynb import Cell
from rung.content.formats.notebooks.prose import Prose
from rung.content.formats.notebooks.reading import read_notebooks
from rung.content.parsing.document import read_document
from tests.content.formats.notebooks.making import PNG, code, imported, reasons, save, text


def lesson_of(deck):
    return deck.files["week.md"].decode()


def test_each_page_runs_with_what_it_needs_from_earlier_ones(tmp_path, rung):
    source = save(
        tmp_path / "week.ipynb",
        text("# Sums\n\nAbout {{ sums }}.\n\n```python\nnot run\n```"),
        text("## First"),
        code("%%time\nsizes = [1, 2]\nother = 0\nsizes", result="[1, 2]"),
        code("import math\n!ls", printed="a.txt\n" * 5000),
        code("sizes[5]", error="IndexError"),
        text("## Second {a=b}\n\n::: not a box"),
        code("%timeit -n 3 math.fsum(sizes)"),
    )
    result = rung("import", source, "--into", tmp_path / "course")
    assert "cell 4: the code uses a magic or a shell command" in result.out
    written = (tmp_path / "course/week.md").read_text()
    assert 'title: "Sums"' in written and "print(sizes)" in written
    assert "```python setup\nsizes = [1, 2]\nimport math\n```" in written
    assert written.count("a.txt") == 30 and "IndexError: oh" in written
    assert len(read_document("week.md", written.encode()).lesson.core) == 2
    assert rung("check", tmp_path / "course").status == 0


def test_plots_and_attachments_are_kept_and_a_lost_picture_is_listed(tmp_path):
    deck = imported(
        tmp_path,
        text("![a](attachment:a.png) ![b](b.png)", attachments={"a.png": {"image/png": PNG}}),
        code("import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()", plot=True),
    )
    [picture] = set(deck.files) - {"week.md"}
    assert lesson_of(deck).count(picture) == 2 and "show" not in lesson_of(deck)
    assert reasons(deck).startswith("the picture b.png in week.ipynb, cell 1")


def test_nbformat_3(tmp_path):
    outputs = [{"output_type": "pyout", "text": ["'a'"]}]
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["Old"]},
        {"cell_type": "code", "input": ["'a'"], "outputs": outputs},
    ]
    (tmp_path / "week.ipynb").write_text(json.dumps({"worksheets": [{"cells": cells}]}))
    assert lesson_of(read_notebooks(tmp_path)).endswith(
        "## Old\n\n```python\nprint(repr('a'))\n```\n"
    )


def test_another_kernels_code_is_only_shown(tmp_path):
    deck = imported(tmp_path, code("x <- 1; x", printed="[1] 1"), language="R")
    assert "```r\nx <- 1; x\n```\n\n```text\n[1] 1\n```" in lesson_of(deck)
    assert "it is in r" in reasons(deck)


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        ('<div class="alert">\n    Be <b>very</b> *calm*</div>', "Be **very** *calm*"),
        ("`<b>x</b>` and <old name>", "`<b>x</b>` and <old name>"),
        ("<table><tr><th>$a_1<b$</th></tr></table>", "| $a_1<b$ |\n| --- |"),
        ("so $ x^2 $ costs $5 or $6", "so $x^2$ costs $5 or $6"),
        ("\\begin{equation}a % why\n=b\\label{e}\\end{equation}", "$$a =b$$"),
        ("\\begin{align*}a&=b\\end{align*}", "$$\\begin{aligned}a&=b\\end{aligned}$$"),
        ("[next](b.ipynb) [web](https://a.example)", "next [web](https://a.example)"),
        ("Title\n=====", "# Title"),
    ],
)
def test_html_and_latex(tmp_path, source, markdown):
    assert Prose(Beside(Bundle(tmp_path), tmp_path)).of(Cell(1, "markdown", source)) == markdown


PIECES = "\n|\n\n|```|```python|~~~|:::|::: {.code}|## |# |{a=b}|{{ x }}|$|<!--|-->|<b>|<pre>|a| |!"
SOURCES = st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=8).map("".join)


@given(st.lists(st.builds(text, SOURCES) | st.builds(code, SOURCES), max_size=4))
def test_any_cells_make_a_lesson_that_can_be_read(tmp_path_factory, cells):
    deck = imported(tmp_path_factory.getbasetemp() / "any", text("Start"), *cells)
    document = read_document("week.md", deck.files["week.md"])
    assert not document.problems and not document.cards
