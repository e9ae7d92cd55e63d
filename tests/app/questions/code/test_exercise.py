import pytest

from rung.app.sandbox.errors import CannotGrade, ScriptFailed
from tests.support import DOUBLE, code, div, exercise, fence
from tests.systems import IS_WINDOWS

FIT = """
import numpy as np
def f(x):
    return np.polyfit(x[:, 0], x[:, 1], 1)[0]
"""
# The same on every seed, so that a slow way of answering does not meet 250 of them.
FIT_CASES = "for n in (60, 12): yield (np.random.default_rng(n).normal(size=(n, 2)),)"
SLOPE = "np.polyfit(x[:, 0], x[:, 1], 1)[0]"


@pytest.mark.parametrize(
    "body",
    [
        f"print('debug', x); return {SLOPE}",
        f"for i in range(10_000): print(i)\n    return {SLOPE}",
        f"slope = {SLOPE}; x[:] = 0; return slope",
        "return helper(x)\ndef helper(x):\n    return np.cov(x.T)[0, 1] / x[:, 0].var(ddof=1)",
        f"return {SLOPE}\nif __name__ == '__main__':\n    input()",
        f"""import matplotlib.pyplot as plt
    plt.plot(x); plt.savefig('a.png'); plt.show()
    return {SLOPE}""",
        "from scipy.stats import linregress\n    return linregress(*x.T).slope",
        """import statsmodels.api as sm
    return sm.OLS(x[:, 1], sm.add_constant(x[:, 0])).fit().params[1]""",
        """import pandas as pd, statsmodels.formula.api as smf
    return smf.ols('y ~ x', pd.DataFrame(x, columns=['x', 'y'])).fit().params['x']""",
        """from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.cluster import KMeans
    cross_val_score(RandomForestRegressor(3, n_jobs=2), x, x[:, 0], cv=2, n_jobs=2)
    KMeans(2).fit(x)
    return LinearRegression(n_jobs=-1).fit(x[:, :1], x[:, 1]).coef_[0]""",
        f"""import sqlite3, tempfile
    with tempfile.TemporaryDirectory(ignore_cleanup_errors={IS_WINDOWS}) as folder:
        db = sqlite3.connect(folder + '/a.db')
        db.execute('create table t as select ?', [{SLOPE}]); db.commit()
        return db.execute('select * from t').fetchone()[0]""",
        f"""from concurrent.futures import ThreadPoolExecutor
    from dataclasses import make_dataclass
    import logging, sys, warnings
    logging.warning('x'); warnings.warn('x'); sys.stdout.flush(); sys.stdout.buffer.write(b'x')
    return ThreadPoolExecutor().submit(lambda: {SLOPE}).result()""",
    ],
    ids=lambda body: body[:30],
)
def test_a_right_answer_written_another_way_passes(ask, body):
    exercise = ask(code(FIT, cases=FIT_CASES)).exercise
    verdict = exercise.submit(f"import numpy as np\ndef f(x):\n    {body}")
    assert verdict.correct, verdict.feedback


def test_a_constant_passes_the_example_but_not_a_submission(ask):
    exercise = ask(code(DOUBLE)).exercise
    copied = f"def f(x): return {exercise.example[-1].text}"
    assert exercise.run(copied).correct and not exercise.submit(copied).correct


def test_feedback_has_the_smallest_failing_input_and_both_results(ask):
    cases = "for n in (9, 1, 3): yield (list(range(n)),)"
    exercise = ask(code("def f(x): return x", cases=cases)).exercise
    verdict = exercise.submit("def f(x): return sorted(x, reverse=True)")
    assert verdict.summary == "At [0]: expected 0, got 2."
    assert dict(verdict.details) == {"Expected": "[0, 1, 2]", "Got": "[2, 1, 0]", "x": "[0, 1, 2]"}


def test_a_known_mistake_gets_its_message_only_when_every_case_matches(ask):
    mistake = fence('python mistake "You squared it."', "def f(x): return x**2")
    exercise = ask(code(DOUBLE, mistake, cases="yield from [(3,), (4,)]")).exercise
    assert exercise.submit("def f(x): return x * x").advice == "You squared it."
    assert exercise.submit("def f(x): return 9").advice == ""


@pytest.mark.parametrize(
    ("answer", "message", "line"),
    [
        ("def f(x):\n    print(2 * x)", "printed it but returned None", None),
        ("def f(x):\n    2 * x", "return missing", None),
        ("def g(x): return 2 * x", "function called f", None),
        ("def f(x):\n\n    return (2 *", "SyntaxError", 3),
        ("def f(x):\n    return 2 * x\nf(y)", "NameError", 3),
        ("import no_such_library", "ModuleNotFoundError", 1),
        ("def f(x):\n    yield 1\n    1 / 0", "ZeroDivisionError", 3),
    ],
)
def test_feedback_names_the_cause_and_the_line(ask, answer, message, line):
    verdict = ask(code(DOUBLE)).exercise.submit(answer)
    assert (verdict.correct, verdict.line) == (False, line) and message in verdict.summary


def test_a_traceback_has_only_the_learners_lines(ask):
    answer = "import numpy as np\ndef g():\n    np.linalg.inv([[0]])\ndef f(x):\n    g()"
    verdict = ask(code(DOUBLE)).exercise.submit(answer)
    assert (
        dict(verdict.details)["At"] == "line 5, in f\n  g()\nline 3, in g\n  np.linalg.inv([[0]])"
    )
    assert (verdict.summary, verdict.line) == ("LinAlgError: Singular matrix", 3)


def test_raises(ask):
    def solution(statement):
        return f"def f(x):\n    if x < 0: {statement}\n    return x"

    card = code(
        solution("raise ValueError"),
        cases="yield from [(1,), (-1,)]",
        attributes='raises="ValueError"',
    )
    exercise = ask(card).exercise
    statements = ["raise ValueError('x')", "raise UnicodeError", "raise TypeError", "pass"]
    assert [exercise.submit(solution(s)).correct for s in statements] == [True, True, False, False]
    assert not exercise.submit("def f(x): raise ValueError").correct


@pytest.mark.parametrize(
    "body", ["return sum(got) == args[0]", "assert sum(got) == args[0], 'Wrong total.'"]
)
def test_a_check_replaces_the_comparison(ask, body):
    check = fence("python check", f"def check(got, expected, args):\n    {body}")
    exercise = ask(code("def f(x): return [x, 0]", check)).exercise
    results = ["[1, x - 1]", "[1, x]", "None", "object()"]
    verdicts = [exercise.submit(f"def f(x): return {result}") for result in results]
    assert [verdict.correct for verdict in verdicts] == [True, False, False, False]


def test_cases_may_hold_functions_and_the_course_may_share_lib_and_data(ask):
    files = {"lib/tools.py": "def base(): return int(open('data/n').read())", "data/n": "40"}
    reference = "from tools import base\ndef f(g): return g(base())"
    exercise = ask(code(reference, cases="yield (lambda n: n + 2,)"), files=files).exercise
    assert exercise.example[-1].text == "42" and exercise.submit(reference).correct


@pytest.mark.parametrize(
    ("card", "message"),
    [
        (code("def f(x): return 1 / 0"), "reference script failed: ZeroDivisionError"),
        (code("def f(x): raise TypeError", attributes="raises=ValueError"), "TypeError"),
        (code("def f(x): return {'a': [print]}"), "cannot be compared"),
        (code("def g(x): return x"), "function called f"),
        (code(DOUBLE, cases="yield 1"), "tuple of arguments"),
        (code(DOUBLE, cases="return []"), "between 1 and"),
        (code(DOUBLE, cases="while True: yield (1,)"), "between 1 and"),
        (code(DOUBLE, fence("python check", "def check(a, b, c): return False")), "rejects"),
    ],
    ids=lambda value: value[-30:] if "\n" not in value else "",
)
def test_an_authors_error_is_never_a_verdict(ask, card, message):
    with pytest.raises(ScriptFailed, match=message):
        ask(card)


def test_a_missing_library_gives_the_install_command(ask):
    manifest = {"course.toml": 'requires = ["numpy", "no-such-library>=2"]'}
    quote = '"' if IS_WINDOWS else "'"
    with pytest.raises(CannotGrade, match=f"pip install .*{quote}no-such-library>=2{quote}$"):
        ask(code(DOUBLE), files=manifest)


SQL_CASES = """
import numpy as np
def cases(rng):
    yield {"t": {"k": np.array([*"baac"]), "v": [0.1, 0.2, 0.2, np.nan], "n": np.arange(4)}}
"""


@pytest.mark.parametrize(
    ("ordered", "query", "message"),
    [
        ("false", "select k as key, v * 3 / 3 as value from t order by n desc; -- done", "Right"),
        ("false", "select distinct k, v from t", "('a', 0.2) is missing"),
        ("false", "select k, coalesce(v, 0) from t", "Expected the row ('c', None)"),
        ("false", "select v, k from t", "Expected the row"),
        ("false", "select * from t", "Expected 2 columns, got 3"),
        ("true", "select k, v from t order by 1", "Right"),
        ("true", "select k, v from t", "out of order from row 1"),
        ("false", "selec 1", "syntax error"),
        ("false", "select 1; select 2", "one statement"),
        ("false", "delete from t", "readonly"),
        (
            "false",
            "with recursive r as (select 1 union all select 1 from r) select count(*) from r",
            "still running",
        ),
    ],
)
def test_sql(ask, ordered, query, message):
    reference = fence("sql reference", "select k, v from t order by k")
    card = div(
        f".code #s ordered={ordered} timeout=1", "Q", reference, fence("python cases", SQL_CASES)
    )
    exercise = ask(card).exercise
    verdict = exercise.submit(query)
    assert message in verdict.summary and verdict.correct == (message == "Right")
    assert exercise.example[0].label == "t" and "NULL" in exercise.example[0].text


def test_a_check_gets_the_type_it_expects_and_its_own_bugs_are_no_miss(ask):
    body = "def check(got, expected, args):\n    return got.sum() == args[0] or typo"
    reference = "import numpy as np\ndef f(x): return np.array([x, 0])"
    exercise = ask(code(reference, fence("python check", body))).exercise
    assert exercise.submit("def f(x): return [0, x]").correct
    with pytest.raises(ScriptFailed, match="NameError"):
        exercise.submit("def f(x): return [1, x]")


@pytest.mark.parametrize(
    ("answer", "ask_again"),
    [
        (" \n", True),
        ("def f(x):\n    ...\n\n", True),
        ("def f(x)\n    return 2 * x", True),
        ("def f(x):\nreturn 2 * x", True),
        ("def f(x): return y", False),
        ("def f(x): return eval('2 *')", False),
    ],
)
def test_what_is_no_attempt_is_asked_again(ask, answer, ask_again):
    verdict = ask(code(DOUBLE)).exercise.submit(answer)
    assert (verdict.correct, verdict.ask_again) == (False, ask_again)


def test_a_query_that_does_not_parse_is_asked_again(ask):
    scripts = fence("sql reference", "select k from t"), fence("python cases", SQL_CASES)
    exercise = ask(div(".code #s", "Q", *scripts)).exercise
    queries = ["selec k from t", "select k from", "select 'k", "-- later", "select z from t"]
    assert [exercise.submit(query).ask_again for query in queries] == [True] * 4 + [False]


def test_leaving_a_result_unset_can_be_a_known_mistake(ask):
    slip = "if n > 0:\n    size = n"
    card = div(
        ".code #c results=size",
        "Set `size`.",
        fence("python reference", "size = abs(n)"),
        fence("python cases", "def cases(rng): yield from ({'n': 2}, {'n': -2})"),
        fence('python mistake "There is no else."', slip),
    )
    assert ask(card).grade(slip).advice == "There is no else."


COPIES = "def f(x):\n    for at in range(len(x)): yield at, x[: at + 1]"
REUSES = """def f(x):
    seen = []
    for at, each in enumerate(x):
        seen.append(each)
        yield at, seen"""


def yielding(ask, reference, cases="def cases(rng): yield ([1.5, float('nan'), 2],)"):
    return ask(exercise("", starter="def f(x): ...", reference=reference, cases=cases))


def test_a_generator_must_not_change_what_it_has_yielded(ask):
    question = yielding(ask, COPIES)
    assert question.grade(COPIES).correct
    verdict = question.grade(REUSES)
    assert not verdict.correct
    assert "after yielding it" in verdict.summary + str(verdict.details)


def test_unless_the_reference_does(ask):
    question = yielding(ask, REUSES)
    assert question.grade(REUSES).correct
    assert question.grade(COPIES).correct


def test_groups_that_must_be_read_in_turn_are_no_such_change(ask):
    start = "from itertools import groupby\ndef f(x): return "
    cases = "def cases(rng): yield ([1, 1, 2],)"
    question = yielding(ask, start + "[(k, list(g)) for k, g in groupby(x)]", cases)
    assert question.grade(start + "groupby(x)").correct
