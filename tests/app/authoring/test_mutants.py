"""`rung check --mutants`, and the changes that it makes."""

import ast
import re

from hypothesis import given
from hypothesis import strategies as st

from rung.app.authoring.mutations import python_mutants, sql_mutants
from tests.support import DOUBLE_TESTS, code, div, exercise, fence, write_files

SOURCE = """import numpy as np
def f(xs: list[1], é="é"):
    if not xs:
        raise ValueError(1)
    xs.sort(reverse=True)
    return float(np.abs(xs).max() // 2)"""


def test_python_changes():
    assert [mutant[:2] for mutant in python_mutants(SOURCE)] == [
        (3, "not xs → xs"),
        (5, "xs.sort(reverse=True) → pass"),
        (5, "xs.sort(reverse=True) → xs.sort()"),
        (5, "xs.sort(reverse=True) → xs"),
        (5, "xs.sort(reverse=True) → xs.sort(reverse=False)"),
        (6, "np.abs(xs).max() // 2 → np.abs(xs).max() / 2"),
        (6, "np.abs(xs).max() → np.abs(xs)"),
        (6, "np.abs(xs) → xs"),
        (6, "return float(np.abs(xs).max() // 2) → return float(np.abs(xs).max() // 3)"),
    ]


def test_sql_changes_leave_strings_and_comments_alone():
    query = "SELECT DISTINCT coalesce(max(a, b), 0) -- a > 1\nFROM t WHERE s IN ('a > 1')"
    assert [mutant.source.split(" --")[0] for mutant in sql_mutants(query)] == [
        "SELECT  coalesce(max(a, b), 0)",
        "SELECT DISTINCT (max(a, b))",
        "SELECT DISTINCT coalesce((a), 0)",
        "SELECT DISTINCT coalesce(max(a, b), 1)",
    ]


FORMS = ["({} + {})", "f({}, k={})", "({} < {})", "(-{}).g({})", "[{},\n {}]", "({} and not {})"]
EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "1", "2.5", "True", "'é→'"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=6,
)


@given(EXPRESSIONS)
def test_each_mutant_parses_and_differs(expression):
    source = f"y = {expression}\nz = None"
    for mutant in python_mutants(source):
        assert ast.dump(ast.parse(mutant.source)) != ast.dump(ast.parse(source))
        assert mutant.source.endswith("\nz = None")


def test_check_lists_what_the_cases_let_through(rung, tmp_path):
    capped = "def f(x):\n    while x > 10:\n        x -= 1\n    return abs(x)"
    tables = "def cases(rng): yield {'t': {'v': rng.integers(0, 9, 9) * 2 + 1}}"
    deck = "".join(
        [
            code(capped, cases="yield (int(rng.integers(0, 20)),)", name="python"),
            div(
                ".code #sql",
                "Which?",
                fence("sql reference", "select v from t\nwhere v > 4"),
                fence("python cases", tables),
            ),
            exercise("", name="tests", reference="f = lambda x: 2 * round(x)", tests=DOUBLE_TESTS),
        ]
    )
    root = write_files(tmp_path / "c", deck)
    ran = rung("check", root, "--mutants", "--json", "--seeds", 1)
    assert ran.status == 0
    assert [(each["id"], each["change"]) for each in ran.json["survivors"]] == [
        ("python", "abs(x) → x"),
        ("sql", "where v > 4 → where v >= 4"),
        ("tests", "round(x) → x"),
    ]
    assert deck.split("\n")[ran.json["survivors"][0]["line"] - 1] == "    return abs(x)"
    assert "survivors" not in rung("check", root, "--json", "--seeds", 1).json


def test_a_long_line_is_cut_between_words_and_shows_the_change():
    names = ", ".join(f"column_number_{n}" for n in range(8))
    query = f"SELECT {names} FROM orders WHERE total_before_tax > minimum_total ORDER BY {names}"
    [sql] = sql_mutants(query)
    assert sql.change.split(" → ")[1].startswith("… orders WHERE total_before_tax >= minimum_total")
    source = f"print({names}, sep=separator, end=ending)"
    for mutant in (sql, *python_mutants(source)):
        before, after = mutant.change.split(" → ")
        assert before != after and len(before) < 100
        words = set(re.findall(r"\w+", f"{query} {source} pass"))
        assert words.issuperset(re.findall(r"\w+", mutant.change))
