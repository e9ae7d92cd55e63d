"""Which inputs an answer meets, and what counts of what it does with them."""

import pytest

from rung.app.sandbox.errors import ScriptFailed
from tests.support import DOUBLE, burn, code, div, fence

FIFTY = "for _ in range(3): yield (int(rng.integers(10**6)),)"
PHOTONS = "def f(x): return x * 6.626e-34 * 5e14"
SAMPLES = "for n in (4, 30): yield (rng.normal(size=n),)"


def test_a_fault_on_one_input_in_fifty_is_caught_on_every_seed(ask):
    card = code(DOUBLE, cases=FIFTY)
    rarely_wrong = "def f(x): return 2 * x + (x % 50 == 7)"
    assert not any(ask(card, seed).exercise.submit(rarely_wrong).correct for seed in range(12))
    assert ask(card).exercise.submit(DOUBLE).summary == "Right on all 250 cases."


def test_the_smallest_of_the_further_failures_is_shown(ask):
    cases = "yield (rng.integers(1, 9, rng.integers(1, 30)).tolist(),)"
    exercise = ask(code("def f(x): return sum(x)", cases=cases)).exercise
    verdict = exercise.submit("def f(x): return sum(x[1:])")
    assert "," not in dict(verdict.details)["x"]


def test_large_inputs_are_few_and_do_not_crowd_out_the_small(ask):
    cases = "for n in (3, 5000): yield (rng.random(n),)"
    exercise = ask(code("def f(x): return x.sum()", cases=cases)).exercise
    exercise.widen()
    places = [case.place for case in exercise.suite.cases]
    assert places.count(0) > 200 and places.count(1) < 20


def test_a_slow_reference_gets_fewer_cases(ask):
    exercise = ask(code(f"def f(x):\n    {burn(0.02)}\n    return x", cases=FIFTY)).exercise
    exercise.widen()
    assert 6 < len(exercise.suite.cases) < 12


def test_a_slow_answer_that_is_in_time_for_the_core_cases_stays_in_time(ask):
    exercise = ask(code(DOUBLE, cases=FIFTY, attributes="timeout=1")).exercise
    assert exercise.submit(f"def f(x):\n    {burn(0.1)}\n    return 2 * x").correct


def test_a_loop_on_a_rare_input_is_caught(ask):
    exercise = ask(code(DOUBLE, cases=FIFTY, attributes="timeout=0.5")).exercise
    verdict = exercise.submit("def f(x):\n    while x % 50 == 7: pass\n    return 2 * x")
    assert "still running" in verdict.summary and int(dict(verdict.details)["x"]) % 50 == 7


def test_a_rare_case_that_the_authors_scripts_fail_on_is_left_out(ask):
    cases = "n = int(rng.integers(1, 10**6)); yield (n + 0 // (n % 41),)"
    exercise = ask(code("def f(x): return x // (x % 50)", cases=cases)).exercise
    assert exercise.submit("def f(x): return x // max(1, x % 50)").correct
    assert {str(warning).split()[1] for warning in exercise.suite.warnings} == {
        "cases",
        "reference",
    }


@pytest.mark.parametrize(
    "reference",
    [
        "calls = []\ndef f(x):\n    calls.append(x)\n    return len(calls)",
        "import random\ndef f(x): return random.random() / (x % 50)",
    ],
    ids=["remembers", "draws"],
)
def test_a_reference_that_depends_on_more_than_its_inputs_passes_itself(ask, reference):
    assert ask(code(reference, cases=FIFTY)).exercise.submit(reference).correct


def test_what_the_reference_prints_counts(ask):
    reference = "def f(x):\n    print('Hello,', x)\n    return x"
    exercise = ask(code(reference)).exercise
    assert exercise.example[-1].label == "Should print"
    assert exercise.submit("def f(x):\n    print(f'Hello,  {x} ')\n    return x").correct
    assert exercise.submit("def f(x): return x").summary == "It printed nothing."
    assert "Line 1 of" in exercise.submit(reference.replace("Hello", "hello")).summary
    relaxed = ask(code(reference, attributes="printed=false")).exercise
    assert relaxed.submit("def f(x): return x").correct
    silent = ask(code("def f(x): return x", attributes="printed=true")).exercise
    assert silent.submit(reference).summary == "It should print nothing on this input."


def test_what_the_reference_does_to_its_arguments_counts_if_it_returns_nothing(ask):
    cases = "yield (rng.permutation(5).tolist(),)"
    exercise = ask(code("def f(x): x.sort()", cases=cases)).exercise
    assert exercise.example[-1] == ("Expected x after", "[0, 1, 2, 3, 4]")
    assert exercise.submit("def f(x): x[:] = sorted(x)").correct
    assert "After the call, x is not" in exercise.submit("def f(x): x = sorted(x)").summary
    assert exercise.submit("def f(x): x.sort(); return x").summary == "It should return nothing."
    careless = "def f(x):\n    x.sort()\n    return x"
    assert ask(code(careless, cases=cases)).exercise.submit("def f(x): return sorted(x)").correct
    careful = code("def f(x): return sorted(x)", cases=cases, attributes="arguments=true")
    assert not ask(careful).exercise.submit(careless).correct


def test_a_change_to_an_object_of_any_class_counts(ask):
    cases = """from types import SimpleNamespace
    box = SimpleNamespace(n=int(rng.integers(99)), show=print); box.me = box
    yield (box,)"""
    exercise = ask(code("def f(x): x.n += 1", cases=cases)).exercise
    assert exercise.submit("def f(x): x.n = x.n + 1").correct
    assert not exercise.submit("def f(x): pass").correct


@pytest.mark.parametrize(
    ("helper", "reference", "is_fair"),
    [
        ("def g(x): ...", "def g(x): return 1\ndef f(x): return x", False),
        ("def g(x): pass", "def f(x): return x", False),
        ("class C:\n  def m(self): ...", "class C:\n  def m(self): 1\ndef f(x): return x", False),
        ("def g(x): ...", "def g(x): return 1\ndef f(x): return g(x)", True),
        ("def g(x): ...", "def g(x): return 1\ndef f(x): return x % 20 or g(x)", True),
        ("def g(x): return 1", "def f(x): return x", True),
    ],
)
def test_a_function_that_no_case_reaches_is_the_authors_error(ask, helper, reference, is_fair):
    card = code(reference).replace("```python starter\n", f"```python starter\n{helper}\n")
    if is_fair:
        assert ask(card).exercise.submit(reference).correct
    else:
        with pytest.raises(ScriptFailed, match=r"no case reaches (g|C\.m)"):
            ask(card)


def test_a_check_sees_the_learners_dtype(ask):
    check = fence("python check", "def check(a, b, args): return a.dtype == b.dtype")
    card = code("def f(x): return x.astype('int8')", check, cases="yield (rng.integers(0, 9, 3),)")
    exercise = ask(card).exercise
    assert exercise.submit("def f(x): return x.astype('i1')").correct
    verdict = exercise.submit("def f(x): return x")
    assert not verdict.correct and dict(verdict.details)["Got"].endswith("dtype int64")


@pytest.mark.parametrize("attributes", ["", "tolerance=5%"])
@pytest.mark.parametrize(
    "noise", ["(x - x.mean()).sum()", "[x.max(), (x * 1e6 - x.mean() * 1e6).sum()][1]"]
)
def test_zero_is_right_for_rounding_noise(ask, attributes, noise):
    exercise = ask(code(f"def f(x): return {noise}", cases=SAMPLES, attributes=attributes)).exercise
    assert exercise.submit("def f(x): return 0").correct
    assert exercise.submit("def f(x): return sum(x[::-1] - x.mean())").correct
    assert not exercise.submit("def f(x): return 0.001").correct


def test_a_tiny_value_is_not_taken_for_zero(ask):
    stated = ask(code(PHOTONS, attributes="tolerance=5%")).exercise
    assert stated.submit("def f(x): return x * 3.3e-19").correct
    assert not stated.submit("def f(x): return 0").correct
    unstated = ask(code(PHOTONS)).exercise
    assert unstated.submit("def f(x): return 5e14 * 6.626e-34 * x").correct
    assert not unstated.submit("def f(x): return x").correct
    with pytest.raises(ScriptFailed, match="cannot tell whether"):
        unstated.submit("def f(x): return 0")


def test_a_tiny_value_beside_noise_is_still_held_to(ask):
    reference = "def f(x): return (x - x.mean()).sum(), abs(x[0]) * 1e-30"
    exercise = ask(code(reference, cases=SAMPLES, attributes="tolerance=1%")).exercise
    assert exercise.submit("def f(x): return 0, abs(x[0]) / 1e30").correct
    assert not exercise.submit("def f(x): return 0, 0").correct


def test_a_further_case_whose_rows_tie_is_left_out(ask):
    cases = "def cases(rng): yield {'t': {'k': [1, 2], 'v': rng.integers(0, 30, 2)}}"
    reference = fence("sql reference", "select k from t order by v limit 1")
    exercise = ask(div(".code #s", "Q", reference, fence("python cases", cases))).exercise
    assert exercise.submit("select k from t order by v, k desc limit 1").correct


def test_a_further_case_that_hangs_on_rounding_is_left_out(ask):
    cases = "yield (int(rng.integers(10**4, 10**7)) / 100,)"
    exercise = ask(code("def f(x): return round(x * 1.05, 2)", cases=cases)).exercise
    assert exercise.submit("def f(x): return round(x + x * 0.05, 2)").correct
    assert len(exercise.suite.cases) > 220


def test_large_sums_of_money_are_held_to_the_cent(ask):
    cases = "yield (rng.integers(10**7, 10**8, 3) / 100,)"
    exercise = ask(code("def f(x): return x.cumsum()", cases=cases)).exercise
    assert exercise.submit("def f(x): return (x * 100).cumsum() / 100").correct
    assert not exercise.submit("def f(x): return x.cumsum() + 0.01").correct


def test_each_case_starts_without_the_last_ones_files(ask):
    answer = """
import os, pathlib
pathlib.Path("two").write_text("2")
def f(x):
    os.mkdir("out")
    pathlib.Path("out/big").write_bytes(bytes(2 * 2**20))
    return x * int(open("two").read())
"""
    assert ask(code(DOUBLE, cases=FIFTY)).exercise.submit(answer).correct


def test_the_expected_table_does_not_show_the_query(ask):
    query = 'select k, avg(v), max(v) as top, v is null, min(v) as "the least" from t group by k'
    cases = "def cases(rng): yield {'t': {'k': [1], 'v': rng.random(1)}}"
    card = div(".code #s", "Q", fence("sql reference", query), fence("python cases", cases))
    headings = ask(card).exercise.example[-1].text.splitlines()[0]
    assert " ".join(headings.split()) == "k column 2 top column 4 the least"


SINGLES = "for n in (5, 200): yield (rng.normal(20, 5, n).astype('float32'),)"
IN_EITHER_PRECISION = {
    "a mean near zero": "(x - 20).mean()",
    "centred": "x - x.mean()",
    "scaled": "(x - x.mean()) / x.std()",
    "added one by one": "x - sum(x) / len(x)",
    "parts of all sizes": "{'total': float(x.sum()), 'share': float((x[0] - x[1]) / x.sum())}",
}


@pytest.mark.parametrize("result", IN_EITHER_PRECISION.values(), ids=IN_EITHER_PRECISION)
def test_float32_inputs_may_be_worked_on_in_either_precision(ask, result):
    narrow = f"def f(x): return {result}"
    wide = f"def f(x):\n    x = x.astype(float)\n    return {result}"
    for reference, answer in (narrow, wide), (wide, narrow):
        exercise = ask(code(reference, cases=SINGLES)).exercise
        assert exercise.submit(answer).summary == "Right on all 250 cases."


@pytest.mark.parametrize("held", ["list(x)", "pd.Series(x)", "np.ma.array(x)"])
def test_float32_is_found_in_any_input(ask, held):
    cases = f"import pandas as pd; x = rng.random(9, 'float32'); yield ({held},)"
    reference = "import numpy as np\ndef f(x): return np.array(x) - np.mean(x)"
    answer = reference.replace("np.mean(x)", "np.array(x, float).mean()")
    assert ask(code(reference, cases=cases)).exercise.submit(answer).correct


@pytest.mark.parametrize(
    ("right", "wrong", "cases"),
    [
        ("x.mean()", "x.mean() * 1.0001", SINGLES),
        ("x - x.mean()", "(x - x.mean()).round(3)", SINGLES),
        ("x.std()", "x.std(ddof=1)", "yield (rng.normal(20, 5, 2000).astype('f4'),)"),
        ("x.std()", "x.std(ddof=1)", "yield (rng.normal(1e6, 1, 50).astype('f4'),)"),
        ("x.sum(), x[0] / 1e6", "x.sum(), x[0] / 1.0001e6", SINGLES),
        (
            "x.sum(), (x > 2000).mean()",
            "x.sum(), (x >= 2000).mean()",
            "yield (1000 * rng.integers(1, 4, 50).astype('f4'),)",
        ),
        ("x[1].mean()", "x[1].mean() * 1.000005", "yield ((np.float32(1), rng.random(5)),)"),
    ],
    ids=["scaled", "rounded", "ddof", "far from zero", "small part", "threshold", "float64 part"],
)
def test_float32_inputs_excuse_nothing_but_rounding(ask, right, wrong, cases):
    exercise = ask(code(f"def f(x): return {right}", cases=cases)).exercise
    assert not exercise.submit(f"def f(x): return {wrong}").correct


def test_a_tolerance_can_ask_for_more_than_float32_gives(ask):
    card = code("def f(x): return x.sum(dtype=float)", cases=SINGLES, attributes="tolerance=1e-9")
    assert not ask(card).exercise.submit("def f(x): return x.sum()").correct


@pytest.mark.parametrize("unit", ["M8", "m8"])
def test_a_check_gets_an_array_of_times_as_times(ask, unit):
    check = fence("python check", "def check(got, expected, args): return got == expected")
    cases = f"yield (rng.integers(9, size=2).astype('{unit}[s]'),)"
    exercise = ask(code("def f(x): return x.tolist()", check, cases=cases)).exercise
    assert exercise.submit(f"def f(x): return x.astype('{unit}[ns]')").correct


def test_a_single_time_in_nanoseconds_has_pythons_type(ask):
    cases = "yield (np.datetime64(int(rng.integers(99)), 's'),)"
    exercise = ask(code("def f(x): return x.item()", cases=cases, attributes="types=true")).exercise
    assert exercise.submit("def f(x): return x.astype('M8[ns]')").correct
