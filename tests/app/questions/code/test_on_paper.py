import msgspec
import pytest

from rung.app.questions.code.on_paper import PaperExercise, Task, task_for
from rung.content.model.cards import Card
from tests.support import code

SQL = Task(Card(id="", note="", kind="code", line=0, prompt="", language="sql"), b"", False)


@pytest.mark.parametrize(
    "query",
    [
        "SELEC a FROM t",
        "SELECT a FORM t",
        "SELECT a, FROM t",
        "SELECT a FROM t WHERE",
        "SELECT a FROM t WHERE b = 'x",
        "SELECT a FROM t ORDER a",
        "SELECT a FROM t WHERE b = 1 c = 2",
    ],
)
def test_sql_that_does_not_parse_is_pointed_out(query):
    assert SQL.complaint_about(query).startswith("SQLite says: ")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT a FROM t;",
        "-- why\nWITH u AS (SELECT 1) SELECT f(a) FROM t, u",
        "",
        "\0",
        "SELECT '\ud800'",
    ],
)
def test_only_the_syntax_of_sql_is_judged(query):
    assert SQL.complaint_about(query) == ""


def test_checking_sql_runs_nothing(tmp_path):
    for statement in "ATTACH '{}' AS other", "VACUUM INTO '{}'":
        SQL.complaint_about(statement.format(tmp_path / "made.db"))
    assert not (tmp_path / "made.db").exists()


def test_an_example_allows_for_float32_and_tells_nothing_of_the_hidden_cases(ask):
    cases = "yield (rng.normal(100, 5, 50).astype('float32'),)"
    question = ask(code("def f(x): return x - x.mean()", cases=cases))
    task = msgspec.json.decode(msgspec.json.encode(task_for(question)), type=Task)
    on_paper = PaperExercise(task, question.exercise.runner)
    assert on_paper.attempt("def f(x): return x - x.mean(dtype=float)").passed
    assert len(task.slack) == 50
