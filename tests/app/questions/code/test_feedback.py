"""Which input a wrong answer is shown, and how values are written."""

import pytest

from tests.support import div, exercise, fence

TWO_TABLES = """
def cases(rng):
    for shops, orders in (4, 9), (0, 0), (1, 0), (0, 1), (1, 1), (2, 2):
        yield {"shops": {"id": range(shops)}, "orders": {"shop": range(orders)}}
"""


def query(reference, cases):
    return div(".code #c", "Q", fence("sql reference", reference), fence("python cases", cases))


def rows_shown(verdict):
    details = dict(verdict.details)
    return [details[name].split()[1:] for name in ("shops", "orders")]


def test_a_query_is_shown_to_fail_on_small_tables_that_have_rows(ask):
    question = ask(query("select count(*) from orders", TWO_TABLES))
    assert rows_shown(question.grade("select 77")) == [["0"], ["0"]]


def test_and_on_those_that_should_give_rows(ask):
    question = ask(query("select shop from orders where shop > 0", TWO_TABLES))
    assert rows_shown(question.grade("select shop from orders")) == [["0", "1"], ["0", "1"]]


def test_empty_tables_are_shown_if_it_fails_on_nothing_else(ask):
    question = ask(query("select count(*) from orders", TWO_TABLES))
    assert rows_shown(question.grade("select sum(1) from orders")) == [["(no", "rows)"]] * 2


def example_of_a_copy(ask, value):
    cases = f"import numpy as np, pandas as pd\ndef cases(rng): yield ({value},)"
    card = exercise("", starter="def f(x): ...", reference="def f(x): return x", cases=cases)
    example = dict(ask(card).input.example)
    return example["x"].split(), example["Expected"].split()


FRAME = """pd.DataFrame({
    "km": [6.0, 7.5, np.nan], "n": [1, -2, 3], "ok": [True, False, True],
    "name": ["a", np.nan, "1.0"],
    "day": pd.to_datetime(["2027-01-30", None, "2027-02-01"]),
    "start": pd.to_datetime(["2027-01-30 17:40", None, "2027-02-01 00:00"]),
    "took": pd.to_timedelta([90_000, None, -60], "s"),
    "stay": pd.to_timedelta([3, None, 0], "D"),
}, index=[3, 0, 4])"""


@pytest.mark.parametrize(
    "value",
    [
        FRAME,
        "pd.Series([4.0, np.nan], pd.to_datetime(['2027-01-30 08:15', '2027-01-31 00:00']))",
        "[6.0, float('nan'), (1,), set(), b'a\\n', {'k': None}]",
        "pd.NaT",
        "[pd.NaT, pd.NA, None]",
        "pd.Series([pd.NaT, pd.NaT])",
        "pd.Series([1, None], dtype='Int64')",
        "pd.Series(['a', None], dtype=object)",
        "pd.Series(pd.cut([1, 30], [0, 18, 65])).astype(object)",
        "np.array([('a', 1), ('b', 2)], 'U1, i4')",
    ],
    ids=lambda value: value[:30],
)
def test_a_result_is_written_as_the_same_input_is(ask, value):
    given, expected = example_of_a_copy(ask, value)
    assert expected == given


def test_a_result_keeps_the_digits_that_an_input_leaves_out(ask):
    assert example_of_a_copy(ask, "pd.Series([12345.67])")[1] == ["0", "12345.67"]


def test_a_column_of_reals_is_written_as_sqlite_holds_it(ask):
    cases = "def cases(rng): yield {'t': {'a': [6, 7.5, None], 'b': [1, 2, 3]}}"
    example = dict(ask(query("select a, b from t", cases)).input.example)
    assert example["t"] == example["Expected"] and "6.0" in example["t"]
