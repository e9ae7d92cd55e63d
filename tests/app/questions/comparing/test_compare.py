import datetime as dt
import math
from collections import Counter, namedtuple
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import msgpack

from rung.app.questions.comparing.closeness import Closeness
from rung.app.questions.comparing.compare import Comparison
from rung.app.questions.comparing.show import shown
from rung.app.sandbox.worker.convert import Encoder
from rung.app.sandbox.worker.revive import revive
from rung.app.sandbox.worker.values import Rows, Value
from rung.content.model.cards import Tolerance

nan, inf = math.nan, math.inf
FRAME = pd.DataFrame({"a": [1, 2], "b": ["x", None]}, index=["p", "q"])
NOON = pd.Timestamp("2026-01-02 12:00", tz="UTC")


def sent(thing, with_forms=False):
    return msgpack.decode(msgpack.encode(Encoder(with_forms).encode(thing)), type=Value)


def difference(got, expected, tolerance=None):
    got, expected = sent(got), sent(expected)
    assert shown(got) and shown(expected)
    return Comparison(Closeness(tolerance)).difference(got, expected)


@dataclass(frozen=True)
class Point:
    x: float
    y: float = 0


class Liar:
    def __eq__(self, other):
        return True

    def __repr__(self):
        return "3"


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (np.float32(0.1), 0.1),
        (np.int8(3), 3.0),
        (3.0, 3),
        (454.00000000000006, 454),
        (123587289.99999999, 123587290),
        (np.array([1e-17]), np.array([0])),
        (np.array(2.5), 2.5),
        (Decimal("0.1"), 0.1),
        (Fraction(1, 3), 1 / 3),
        (0.1, Decimal("0.10")),
        (Decimal("2.50"), Fraction(5, 2)),
        (Decimal("NaN"), nan),
        (NOON.to_pydatetime(), NOON),
        (1e-12, 0.0),
        (nan, np.nan),
        (10**40, 10**40),
        (np.array([1 + 2j]), [1 + 2.0000000001j]),
        (np.True_, True),
        (np.str_("é"), "é"),
        ([1, 2], np.array([1, 2])),
        ([1, 0], np.array([True, False])),
        ((n for n in (1, 2)), (1, 2)),
        (range(2), [0, 1]),
        ([np.array([1, 2]), (3, 4)], np.array([[1.0, 2], [3, 4]])),
        (np.array([nan, inf, -inf, 1e-12]), np.array([nan, inf, -inf, 0])),
        (np.array([]), []),
        (np.array(["a", "b"]), ["a", "b"]),
        (namedtuple("Pair", "a b")(1, 2), (1, 2)),
        ({0.1 + 0.2, "a", (1, 2)}, frozenset({(1, 2), 0.3, "a"})),
        ({"b": 2, "a": 1}.keys(), {"a", "b"}),
        (Counter("baa"), {"a": 2, "b": 1}),
        ({np.int64(1): [0.1 + 0.2]}, {1: (0.3,)}),
        (pd.Series([1.0, 2.0], name="x").rename_axis("i"), pd.Series([1, 2])),
        (pd.Series([1, None], dtype="Int64"), pd.Series([1.0, nan])),
        (pd.Series(["a", "b"], dtype="category"), pd.Series(["a", "b"], dtype=object)),
        (pd.Series([1, 2], index=[5, 9]), np.array([1, 2])),
        (FRAME.astype({"a": float, "b": object}), FRAME),
        (pd.Timestamp("2026-01-02"), dt.date(2026, 1, 2)),
        (np.array(["2026-01-02"], "datetime64[ns]"), [dt.date(2026, 1, 2)]),
        (FRAME.set_index("a", append=True), FRAME.set_index("a", append=True)),
        (pd.NaT, nan),
        (np.datetime64(10**18 + 714, "ns"), pd.Timestamp(10**18 + 714)),
        (np.timedelta64(10**9 + 714, "ns"), pd.Timedelta(10**9 + 714)),
        (np.timedelta64(10**12 // 7, "ns"), dt.timedelta(seconds=1000) / 7),
        (np.timedelta64(2, "D"), pd.Timedelta(hours=48)),
        (np.ma.masked_less([1, -1], 0), [1, nan]),
        (np.ma.masked_equal([["a", "?"]], "?"), [["a", nan]]),
        (np.ma.array(np.array([0, 1], "M8[ns]"), mask=[0, 1]), [dt.date(1970, 1, 1), pd.NaT]),
        (np.ma.array([(1, "a"), (2, "b")], "i4, U1", mask=[(0, 1), (0, 0)]), [(1, nan), (2, "b")]),
        (np.ma.array([(1, "a")], "i4, U1", mask=[(0, 1)])[0], (1, nan)),
        (np.ma.masked, nan),
        ({Point(1): "a", Point(2): "b"}, {Point(2): "b", Point(1): "a"}),
        ({Point(0.1 + 0.2, 1), Point(0.3, 2)}, {Point(0.3, 1), Point(0.1 + 0.2, 2)}),
        (pd.NA, np.datetime64("NaT", "D")),
        (pd.Series(["a", None], dtype=object), ["a", None]),
        (["a", None], pd.Index(["a", None], dtype=object)),
        (pd.Series(["a", None], dtype=object), pd.Series(["a", nan], dtype=object)),
    ],
)
def test_the_same_value_written_another_way_matches(got, expected):
    assert difference(got, expected) is None


@pytest.mark.parametrize(
    ("got", "expected", "message"),
    [
        (1.00001, 1.0, "Expected 1.0, got 1.00001"),
        (454.00000001, 454, "got 454.00000001"),
        (10**9 + 1, 10**9, "got 1000000001"),
        (np.array([2**62 + 1]), np.array([2**62]), "At [0]"),
        pytest.param(10**500, 1.0, "huge", id="huge"),
        (float(10**22 + 300_000), 10**22 + 300_000, "Expected 1000"),
        (np.array([2.0**60]), np.array([2**60 + 1]), "At [0]"),
        (Decimal("123456.83"), Decimal("123456.78"), "Expected 123456.78, got 123456.83"),
        (Fraction(10**7 + 1, 3 * 10**7), Fraction(1, 3), "Expected 1/3"),
        (0.0, Decimal("1E-20"), "Expected 1E-20"),
        (5.004e-7, 5e-7, "got 5.004e-07"),
        (NOON.tz_convert("Asia/Tokyo"), NOON, "got 2026-01-02 21:00:00+09:00"),
        (pd.Series([NOON]).dt.tz_convert("Asia/Tokyo"), pd.Series([NOON]), "At [0]"),
        (nan, 1.0, "got nan"),
        (1e308, inf, "Expected inf"),
        (np.array([-inf]), np.array([inf]), "At [0]"),
        (np.array([1.0]), np.array([inf]), "At [0]"),
        (complex(nan, 1), 1j, "Expected"),
        ("3", 3, "Expected a number, got a string"),
        (None, 0, "got None"),
        (0, None, "Expected None"),
        (Liar(), 3, "object of type Liar"),
        ("ab", ["a", "b"], "got a string"),
        (np.ones((3, 1)), np.ones(3), "Expected shape (3,), got shape (3, 1)"),
        ([[1], [1]], np.ones(2), "Expected shape (2,), got shape (2, 1)"),
        ([[1], [1]], [1, 1], "Expected shape (2,), got shape (2, 1)"),
        (np.ones(1), 1.0, "got an array of shape (1,)"),
        ([1], [1, 1], "Expected 2 items, got 1"),
        ([2, 1], [1, 2], "At [0]"),
        (np.eye(2), np.array([[1.0, 0], [5, 1]]), "At [1, 0]: expected 5.0, got 0.0"),
        ([1, 2], {1, 2}, "Expected a set"),
        ({1}, {1, 2}, "2 is missing"),
        ({"a": [1, 3]}, {"a": [1, 2]}, "At ['a'][1]: expected 2, got 3"),
        ({"a": 1, "b": 2}, {"a": 2, "b": 1}, "At ['a']"),
        ({"b": 1}, {"a": 1}, "Expected the key 'a', got 'b'"),
        (FRAME[["b", "a"]], FRAME, "another order in the columns"),
        (FRAME.iloc[::-1], FRAME, "another order in the index"),
        (FRAME.reset_index(drop=True), FRAME, "Other labels in the index"),
        (FRAME.assign(a=[1, 5]), FRAME, "At ['a']['q']: expected 2, got 5"),
        (FRAME[["a"]], FRAME["a"], "Expected a Series, got a DataFrame"),
        ([1, 2], FRAME["a"], "Expected a Series"),
        (NOON, pd.NaT, "Expected NaT, got 2026-01-02 12:00:00+00:00."),
        (np.timedelta64("NaT", "D"), dt.date(2026, 1, 2), "Expected 2026-01-02, got NaT."),
        (pd.Series([False]), pd.Series([None], dtype="boolean"), "expected <NA>, got False."),
        ("n/a", nan, "Expected nan, got 'n/a'."),
        ({Point(1): "a", Point(2): "b"}, {Point(2): "a", Point(1): "b"}, "expected 'b', got 'a'"),
        ({Point(1), Point(2)}, {Point(1), Point(3)}, "element {'x': 3, 'y': 0}, got {'x': 2,"),
        (NOON.tz_localize(None).normalize(), NOON, "12:00:00+00:00, got 2026-01-02."),
        (dt.timedelta(hours=36), dt.timedelta(2), "Expected 2 days, got 1 days 12:00:00."),
        (pd.Interval(0, 9, "left"), pd.Interval(0, 9), "Expected (0, 9], got [0, 9)."),
        (pd.Series(["low"]), pd.Series(pd.cut([1], [0, 9])), "expected an interval, got a string"),
        (pd.Series([[4]], ["b"]), pd.Series([[4, 1]], ["b"]), "At ['b']: expected 2 items, got 1"),
        ("a" * 700 + "b", "a" * 700 + "c.", "From character 701: expected 'c.', got 'b'."),
        ("a" * 200, "a" * 200 + " ", "From character 201: expected ' ', got ''."),
        (
            pd.Series(0, [*range(20), 21, 20]),
            pd.Series(0, range(22)),
            "another order in the index: at [20]: expected 20, got 21.",
        ),
        (None, pd.NaT, "Expected NaT, got None."),
    ],
)
def test_a_wrong_value_fails_and_says_where(got, expected, message):
    assert message in str(difference(got, expected))


def test_a_table_that_is_too_wide_says_so():
    *_, last_row, note = shown(sent(pd.DataFrame(np.ones((2, 15))))).splitlines()
    assert (len(last_row.split()), note) == (12, "… 15 columns in all")


def test_tables_inside_a_result_are_written_out():
    column = FRAME["a"]
    assert shown(sent((column, 3))) == "[0]:\n  p  1\n  q  2\n[1]: 3"
    assert shown(sent({"x": column[:1]})) == "['x']:\n  p  1"
    assert shown(sent([column] * 9)).endswith("q  2\n… 9 in all")


def test_an_authors_tolerance_applies_to_numbers_but_not_to_truth_or_labels():
    wide = Tolerance(absolute=1)
    assert difference([4, np.array([2.9])], [3, np.array([2])], wide) is None
    assert difference(False, True, wide)
    assert difference(pd.Series([1], index=[1]), pd.Series([1]), wide)


DAYS = pd.date_range("2026-01-02", periods=2, name="day")
TYPED = pd.DataFrame(
    {
        "small": np.array([1, 2], "int8"),
        "gap": pd.array([1, None], "Int32"),
        "flag": pd.array([True, None], "boolean"),
        "text": pd.array(["a", None], "string"),
        "any": pd.Series(["a", 1], dtype=object),
        "grade": pd.Categorical(["b", None], ["c", "b"], ordered=True),
        "bin": pd.cut([1, 5], [0, 2, 9]),
        "when": DAYS.tz_localize("Asia/Tokyo"),
        "month": DAYS.to_period("M"),
        "wait": DAYS - DAYS[0],
    }
)


@pytest.mark.parametrize(
    "frame",
    [
        TYPED,
        TYPED.iloc[:0],
        TYPED.iloc[::-1],
        TYPED.set_axis(DAYS),
        TYPED.set_index(["small", "when"]),
        TYPED.set_index(["small", "bin"]).T.iloc[:0],
        *(TYPED.set_index(column) for column in TYPED),
    ],
)
def test_a_check_is_given_tables_with_their_own_dtypes_and_indexes(frame):
    revived = revive(sent(frame, with_forms=True))
    pd.testing.assert_frame_equal(revived, frame, check_index_type=True, check_column_type=True)
    column = frame.iloc[:, 0]
    pd.testing.assert_series_equal(revive(sent(column, with_forms=True)), column)


@pytest.mark.parametrize(
    "thing",
    [
        np.array([[1, 2]], "int8"),
        np.array([0.1], "float32"),
        np.zeros((0, 3), "uint16"),
        np.array(["a", "bc"]),
        np.array(["2026-01-02", "NaT"], "datetime64[D]"),
        np.array([1, "a"], object),
        np.float32(0.1),
        np.int8(3),
    ],
    ids=repr,
)
def test_a_check_is_given_arrays_with_their_own_dtypes(thing):
    np.testing.assert_array_equal(revive(sent(thing, with_forms=True)), thing, strict=True)


def test_a_check_is_given_nan_for_a_masked_whole_number():
    revived = revive(sent(np.ma.masked_less([1, -1], 0), with_forms=True))
    np.testing.assert_array_equal(revived, np.array([1, nan]), strict=True)


points = st.tuples(*[st.sampled_from([0.0, 1.0, 2.0, 3.0])] * 2)


@given(st.lists(st.tuples(points, points), max_size=5))
def test_rows_match_if_there_is_any_way_to_pair_them(pairs):
    got, expected = [ours for ours, _ in pairs], [theirs for _, theirs in pairs]
    can_be_paired = any(np.allclose(order, expected, rtol=0, atol=1) for order in permutations(got))
    rows = (Rows(["a", "b"], [sent(row) for row in side]) for side in (got, expected))
    assert (Comparison(Closeness(Tolerance(1))).difference(*rows) is None) == can_be_paired


@pytest.mark.parametrize("last", [0, -1])
def test_unordered_floats_are_not_compared_each_with_each(monkeypatch, last):
    comparisons, real = [], Comparison._matches
    monkeypatch.setattr(Comparison, "_matches", lambda *pair: comparisons.append(1) or real(*pair))
    # Noise in the first place puts these in the opposite order.
    expected = {(0.3 + n * 2e-16, float(n)) for n in range(3000)}
    got = {(0.3 - n * 2e-16, float(n or last)) for n in range(3000)}
    assert bool(difference(got, expected)) == bool(last) and len(comparisons) <= 6000


leaves = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=3)
    | st.binary(max_size=3)
)
values = st.recursive(
    leaves,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text(max_size=2) | st.integers(), inner, max_size=3)
        | st.frozensets(st.integers() | st.text(max_size=2), max_size=3)
    ),
    max_leaves=8,
)


@given(values)
def test_every_value_matches_itself_and_survives_the_trip_to_a_check(value):
    assert difference(revive(sent(value)), value) is None


@given(values, values)
def test_with_no_tolerance_matching_agrees_with_python(got, expected):
    if "nan" not in repr([got, expected]):
        assert (difference(got, expected, Tolerance()) is None) == (got == expected)


@given(st.lists(st.tuples(st.floats(), st.floats(-1e-5, 1e-5)), min_size=1, max_size=5))
def test_arrays_and_lists_follow_one_rule(pairs):
    got, expected = [x * (1 + error) for x, error in pairs], [x for x, _ in pairs]
    assert difference(np.array(got), np.array(expected)) == difference(got, expected)
