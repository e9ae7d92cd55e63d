import pytest

from rung.app.authoring.adding import add_card, courses_to_add_to, duplicates_of
from rung.app.authoring.new_card import Form, make_card
from rung.app.common.errors import RungError
from rung.app.questions.kinds import pose
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import PLAIN
from rung.app.sandbox.runner import Runner
from rung.app.sandbox.workers import Workers
from tests.support import recall
from tests.systems import needs_linux

DOUBLE = "def f(x):\n    return 2 * x"


@pytest.fixture
def runner(workers, tmp_path):
    return lambda: Runner(workers, tmp_path, trusted=False)


@pytest.fixture
def make(runner):
    return lambda *texts, **fields: make_card(Form(*texts, **fields), runner)


@pytest.mark.parametrize(
    ("front", "back", "kind"),
    [
        ("Capital of Peru?", "Lima", "recall"),
        ("It is {{c1::Lima}}", "", "cloze"),
        (DOUBLE, "", "exercise"),
        (DOUBLE, "f(", "exercise"),
        (DOUBLE, "It doubles.", "recall"),
        ("print(1)", "", "output"),
        ("print(1)", "1", "recall"),
    ],
)
def test_the_kind_follows_what_is_typed(front, back, kind):
    assert Form(front, back).kind == kind


def test_each_kind_of_text_card(make):
    assert len(make("perro", "dog", chosen_kind="both ways").cards) == 2
    assert make("Q", "a\nb", chosen_kind="type").question.grade("B").correct
    [card] = make("Q", "* __x__\nno", chosen_kind="choice", tags='#one, "two').cards
    assert [(c.text, c.right) for c in card.choices] == [("`__x__`", True), ("no", False)]
    assert card.tags == ("one", "two")


# A function, its examples, and a wrong answer that passes those examples.
EXERCISES = {
    "an example in order is no promise": (
        "def f(xs):\n    return max(xs)",
        "f([1, 2, 3])",
        "def f(xs):\n    return xs[-1]",
    ),
    "keywords, and a default": (
        "def f(text, pad=1, *, upper=False):\n    return (text.upper() if upper else text) * pad",
        "print(f('abc', upper=True))",
        "def f(text, pad=1, *, upper=False):\n    return 'ABC'",
    ),
    "a key of another argument": (
        "def f(table, key):\n    return table[key]",
        "t = {'a': 1.5, 'b': 2.5}\nassert f(t, 'b') == 2.5",
        "def f(table, key):\n    return max(table.values())",
    ),
    "equal lengths": (
        "def f(a, b):\n    return a @ b",
        ">>> f(np.array([1, 2]), np.array([3, 4]))\n11",
        "def f(a, b):\n    return a[0] * b[0] + a[1] * b[1]",
    ),
    "a table": (
        "def f(df):\n    return df[df.days > 3]",
        "f(pd.DataFrame({'who': ['a', 'b'], 'days': [1, 5]}))",
        "def f(df):\n    return df[1:]",
    ),
    "a precondition": (
        "def f(n):\n    if not 0 < n < 20:\n        raise ValueError\n    return n * n",
        "f(15)\nf(0)",
        "def f(n):\n    if not n:\n        raise ValueError\n    return 225",
    ),
    "examples of kinds that do not mix": (
        "def f(xs):\n    return sorted(xs)",
        "f([2, 1])\nf(['b', 'a'])",
        "def f(xs):\n    return xs[::-1]",
    ),
    "recursion that blows up": (
        "def f(n):\n    return n if n < 2 else f(n - 1) + f(n - 2)",
        "f(20)",
        "def f(n):\n    return 6765",
    ),
    "in place, with the call in its docstring": (
        'def f(xs):\n    """Turn it.\n\n    >>> f([2, 1])\n    """\n    xs.reverse()',
        "",
        "def f(xs):\n    xs.sort()",
    ),
}


@pytest.mark.parametrize(("function", "calls", "wrong"), EXERCISES.values(), ids=EXERCISES)
def test_an_exercise_tells_the_function_from_what_only_fits_its_examples(
    make, runner, function, calls, wrong
):
    question = pose(make(function, calls).cards[0], 12345, runner)
    assert question.exercise.run(wrong).correct
    assert question.grade(function).correct and not question.grade(wrong).correct


def test_the_starter_has_what_the_function_needs_but_no_part_of_the_solution(make):
    pasted = """
        import functools, math
        import os
        SCALE = 3
        unused = 1

        def helper(n):
            return math.isqrt(n)

        @functools.cache
        def f(n: int = 4) -> int:
            "Scale the __root__."
            return SCALE * helper(n)

        if __name__ == "__main__":
            print(f(17))
    """
    [card] = make(pasted).cards
    assert card.script("starter").source.strip() == (
        "import functools, math\n\nSCALE = 3\n\ndef f(n: int = 4) -> int:\n    ..."
    )
    assert card.prompt == "Write `f(n=4)`.\n\nScale the `__root__`."
    assert "print" not in card.script("reference").source


def test_an_argument_that_cannot_be_varied_is_named(make):
    new = make(
        "def f(n, word):\n    assert word == 'open sesame'\n    return n", "f(3, 'open sesame')"
    )
    assert new.remark.endswith("Not varied beyond the examples: word.")


@pytest.mark.parametrize(
    ("front", "back", "kind", "message"),
    [
        (DOUBLE, "", "exercise", r"Give an example call.*f\(x\)"),
        ("def f(x):\n    return (", "f(1)", "exercise", "The function, line 2"),
        (DOUBLE, "f(None)", "exercise", r"f\(None\) failed. TypeError"),
        (DOUBLE, "f(nothing)", "exercise", "NameError"),
        ("def f(x):\n    return 1", "f(1)", "exercise", "same result"),
        ("def f(x):\n    return x == 777", "f(1000)", "exercise", "same result"),
        ("def f(x):\n    return object()", "f(1)", "exercise", "cannot be compared"),
        ("import time\ndef f(x):\n    return time.time_ns()", "f(1)", "exercise", "different"),
        ("import random\nprint(random.random())", "", "output", "something else each time"),
        ("x = 1", "", "output", "must print"),
        ("Q", "a\nb", "choice", r"\* before"),
        ("Q", "", "cloze", "Mark a blank"),
        pytest.param("Q" * 30_000, "A", "recall", "20,000", id="long"),
    ],
)
def test_what_would_make_a_bad_card_is_refused_with_the_reason(make, front, back, kind, message):
    with pytest.raises(RungError, match=message):
        make(front, back, chosen_kind=kind)


def test_a_snippet_asks_what_it_prints(make):
    question = make("xs = np.arange(3)\nxs * 2", chosen_kind="output").question
    assert "import numpy as np" in question.prompt and "print(xs * 2)" in question.prompt
    assert question.grade("[0 2 4]").correct and not question.grade("[0 1 2]").correct


def test_pasted_code_never_runs_unconfined_even_for_a_trusted_course(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')\nprint(1)"
    with Workers(confine=False) as pool, pytest.raises(RungError, match="cannot be confined"):
        make_card(Form(code), lambda: Runner(pool, tmp_path, trusted=True))
    assert not (tmp_path / "ran").exists()


@needs_linux
def test_pasted_code_cannot_write_outside_its_scratch_folder(make, tmp_path):
    with pytest.raises(RungError, match="PermissionError"):
        make(f"open({str(tmp_path / 'ran')!r}, 'w')\nprint(1)")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("first", "same", "other"),
    [
        (("Capital of Peru?", "Lima"), ("capital of peru", "?"), ("Capital of Peru's rival?", "?")),
        (
            ("{{c1::Lima}} is in Peru",),
            ("{{c1::Lima}} is in Peru.",),
            ("{{c1::Cusco}} is in Peru",),
        ),
        (("print(1)",), ("print(1)",), ("print(2)",)),
        ((DOUBLE, "f(1)"), (DOUBLE, "f(2)", "Double it."), (DOUBLE.replace("f(", "g("), "g(1)")),
    ],
)
def test_duplicates(collection, make, first, same, other):
    add_card(collection, "my-cards", make(*first).text)
    assert len(duplicates_of(collection, make(*same).cards[0])) == 1
    assert duplicates_of(collection, make(*other).cards[0]) == []


def test_a_card_goes_to_the_end_of_a_course_unless_it_would_be_hidden_there(collection, study):
    root = study({"cards.md": recall("a").replace("\n", "\r\n").rstrip()})
    assert list(courses_to_add_to(collection)) == ["my-cards", "course"]
    add_card(collection, "course", recall("b"))
    assert [card.name for card in collection.cards()] == ["course/a", "course/b"]
    (root / "cards.md").write_bytes(b"caf\xe9")
    with pytest.raises(RungError, match="not UTF-8"):
        add_card(collection, "course", recall("c"))
    assert (root / "cards.md").read_bytes() == b"caf\xe9"


@pytest.mark.parametrize(
    "typed", ["#", "*", "+", "-", ">", "<br>", "<!-- -->", "__init__", "a*b*c"]
)
def test_an_answer_that_markdown_would_swallow_shows_as_typed(runner, typed):
    def made(back, kind):
        return make_card(Form("Which?", back, chosen_kind=kind), runner)

    def shown(markdown):
        return [line.plain.strip("` ") for line in render_markdown(markdown, 40, PLAIN)]

    assert shown(made(typed, "recall").cards[0].answer) == [typed]
    assert made(typed, "type").question.grade(typed).correct
    assert f"- [x] `{typed}`" in made(f"*{typed}\nanother", "choice").text
