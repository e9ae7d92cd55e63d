"""Which earlier statements a cell needs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.content.formats.notebooks.beside import Beside, Bundle
from rung.content.formats.notebooks.ipynb import Cell
from rung.content.formats.notebooks.program import Program, joined


def context(root, *sources):
    cells = [Cell(number, "code", source) for number, source in enumerate(sources, 1)]
    program = Program(cells, Beside(Bundle(root), root))
    return joined(program.needed_by(program.statements_of(cells[-1])))


@pytest.mark.parametrize(
    ("earlier", "last"),
    [
        # A statement that starts with a minus is not needed.
        (["-a = 1", "a = 2", "-b = 3", "-print(a)"], "a"),
        (["a = []", "a.append(1)", "a[0] += 1", "-a.head()"], "a"),
        (["-i = 5"], "for i in range(3): print(i)"),
        (["-n = 5"], "[n for n in 'ab'], lambda n: n"),
        (["def f(): return k", "k = 2"], "f()"),
        (["def f(): return k", "k = 1", "a = f()", "-k = 2"], "a"),
        (["class A: m = lambda _: k", "a = A()", "k = 2"], "a.m()"),
        (["log = []", "def note(): log.append(1)", "note()"], "log"),
        (["a = 1", "if b: a = 2"], "a"),
        (["import numpy as np", "-np.sort([1])"], "np.pi"),
        (["import random", "-a = random.random()"], "random.random()"),
        (["import random", "random.seed(1)", "a = random.random()"], "random.random()"),
        (["-from os import *"], "len('a')"),
        (["from os import *"], "sep"),
        (["from numpy import *"], "sum([1])"),
        (["open('a.txt', 'w').write('a')"], "open('a.txt')"),
    ],
)
def test_only_what_is_needed_is_kept(tmp_path, earlier, last):
    found = context(tmp_path, *(line.removeprefix("-") for line in earlier), last)
    assert found.split("\n") == ([line for line in earlier if line[0] != "-"] or [""])


FORMS = (
    "{0} = [len({1})]",
    "{0} = {1} + {2}",
    "{0}.append(len({1}))",
    "{0}[0] += {1}[-1]",
    "if len({1}) > 1: {0} = [7]",
    "for n in list({1}): {0} = {0} + [n]",
    "def f(): return {0}[:2]",
    "{0} = f()",
)
NAMES = st.sampled_from("abc")


@given(st.lists(st.builds(str.format, st.sampled_from(FORMS), NAMES, NAMES, NAMES), max_size=10))
def test_the_context_gives_the_same_result_as_the_whole_notebook(tmp_path_factory, lines):
    lines = ["a = [1]", "b = [2]", "c = [3]", "def f(): return [0]", *lines]
    whole, part = {}, {}
    exec("\n".join([*lines, "result = a, f()"]), whole)
    needed = context(tmp_path_factory.getbasetemp(), *lines, "result = a, f()")
    exec(f"{needed}\nresult = a, f()", part)
    assert part["result"] == whole["result"]
