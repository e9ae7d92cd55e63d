"""`forbid`, `require` and `types`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.app.questions.code.rules import breach_in
from rung.content.model.cards import Card
from tests.support import code

LIST = "yield (rng.integers(0, 99, 5).tolist(),)"


def breach(source, language="python", **rules):
    return breach_in(source, Card("c", "c", "code", 1, "", language=language, **rules))


@pytest.mark.parametrize(
    ("word", "source", "is_used"),
    [
        ("sort", "xs.sort()", True),
        ("sort", "from numpy import sort as s", True),
        ("sort", "sort = xs.sort", True),
        ("sort", "sorted(xs); sort_key = 1", False),
        ("sort", "# xs.sort()\n'xs.sort()'", False),
        ("sort", "sort = []\nsort.append(1)", False),
        ("sort", "def sort(xs): ...\nsort([])", False),
        ("sum", "sum = 0\nsum += 1\nprint(sum)", False),
        ("sum", "sum = sum(xs)", True),
        ("sum", "total = sum", True),
        ("sum", "f'{sum(xs)} in sum'", True),
        ("sum", "f'the sum {xs}'", False),
        ("numpy", "import numpy.linalg as la", True),
        ("for", "[x for x in xs]", True),
        ("for", "f'{[x for x in xs]}'", True),
        ("for", "before = 'for'", False),
        ("while", "while xs:\r\n    pass", True),
    ],
)
def test_what_counts_as_using_a_word(word, source, is_used):
    assert bool(breach(source, forbid=(word,))) == is_used


def test_a_required_name_must_be_used_and_not_only_mentioned():
    assert not breach("np.tile(x, 2)", require=("tile",))
    assert breach("tile = 'tile'  # tile", require=("tile",))


def test_sql_words_have_no_letter_case():
    assert breach("select 1\nfrom a JOIN b", "sql", forbid=("join",)).line == 2
    assert not breach("select 'join' /* join */ -- join", "sql", forbid=("JOIN",))


@given(st.text(st.sampled_from("for x in()[]{}'\"#f:\n\r\t\f\\.=1"), max_size=30))
def test_no_text_breaks_the_reading(source):
    found = breach(source, forbid=("for",))
    assert found is None or "for" in source


def test_a_breach_is_asked_again_and_earns_nothing(ask):
    reference = "def f(x):\n    return min(x)"
    question = ask(code(reference, cases=LIST, attributes='forbid="sorted sort"'))
    assert question.prompt.endswith("Do not use `sorted` or `sort`.")
    answer = "def f(x):\n    return sorted(x)[0]"
    for verdict in (question.grade(answer), question.input.runner.run(answer)):
        assert (verdict.correct, verdict.ask_again, verdict.line) == (False, True, 2)
    assert question.score(answer, question.card).share == 0
    [flaw] = ask(code(reference, cases=LIST, attributes='forbid="min"')).flaws(thorough=True)
    assert "breaks the card's own rule" in flaw.message


@pytest.mark.parametrize(
    ("expected", "got", "fault"),
    [
        ("tuple(x)", "list(x)", "The type of the result must be tuple, and is list."),
        ("list(x)", "iter(x)", "must be list, and is iterator"),
        (
            "np.array(x)",
            "np.array(x, float)",
            "must be ndarray of int64, and is ndarray of float64",
        ),
        ("{'a': [(x[0],)]}", "{'a': [[x[0]]]}", "the result['a'][0] must be tuple"),
        ("pd.DataFrame({'a': x})", "pd.DataFrame({'a': x}, dtype='int8')", "['a'] must be Series"),
        (
            "pd.Series(pd.Categorical(['S'], ['S', 'L'], ordered=True))",
            "pd.Series(['S'], dtype='category')",
            "the result's categories must be ordered 'S' < 'L', and is unordered",
        ),
        (
            "pd.DataFrame({'a': pd.Categorical(['S'], ['S', 'L'], ordered=True)})",
            "pd.DataFrame({'a': pd.Categorical(['S'], ['L', 'S'], ordered=True)})",
            "and is ordered 'L' < 'S'",
        ),
        ("pd.Categorical(['S'], ['S', 'L'])", "pd.Categorical(['S'], ['L', 'S'])", None),
        ("Box(x[0])", "Box(x[0] / 1)", "the result['held'] must be int, and is float"),
        ("x[0]", "x[0] / 1", "must be int, and is float"),
        ("sum(x) / 5", "np.mean(x)", None),
        ("{'a': x, 'b': (1,)}", "{'b': (1,), np.str_('a'): x}", None),
    ],
)
def test_types_count_only_where_the_card_says_so(ask, expected, got, fault):
    start = "import dataclasses, numpy as np, pandas as pd\n"
    start += "Box = dataclasses.make_dataclass('Box', ['held'])\ndef f(x): return "
    assert ask(code(start + expected, cases=LIST)).grade(start + got).correct
    verdict = ask(code(start + expected, cases=LIST, attributes="types=true")).grade(start + got)
    assert fault in verdict.summary if fault else verdict.correct
