import pytest

from rung.app.sandbox.errors import ScriptFailed
from tests.support import predict


def test_a_seed_gives_the_same_variant_and_other_seeds_do_not(ask):
    reference = """
        import numpy as np, random
        a, b, c, answer = rng.random(), np.random.rand(), random.random(), seed
        d = list({"x", "y", "z"})
    """
    card = predict(reference, "{{ a }} {{ b }} {{ c }} {{ d }}")
    assert ask(card, 5).prompt == ask(card, 5).prompt
    assert not set(ask(card, 5).prompt.split()[:3]) & set(ask(card, 6).prompt.split())
    assert ask(card, 5).answers == [5]


def test_numpy_values_show_as_python_and_frames_as_tables(ask):
    reference = """
        import numpy as np, pandas as pd
        x, pair, answer = np.array([1.5, 2]), (np.int64(1), np.str_("a")), 1
        frame = pd.DataFrame({"a|b": ["*"], "n": [1 / 3]})
    """
    question = ask(predict(reference, "{{ x }} {{ x:.2f }} {{ pair }} {{ frame:.2f }}"))
    assert question.prompt.startswith("[1.5, 2.0] [1.50, 2.00] (1, 'a')")
    assert "| a\\|b | n |\n| --- | --: |\n| \\* | 0.33 |" in question.prompt


@pytest.mark.parametrize(
    ("reference", "body", "message"),
    [
        ("x = 1", "Q", "sets no `answer`"),
        ("answer = float('nan')", "Q", "finite number"),
        ("answer = [1, 'two']", "Q", "finite numbers"),
        ("answer = [[1, 2], [3]]", "Q", "rows of one length"),
        ("answer = []", "Q", "finite numbers"),
        ("answer = list(range(101))", "Q", "1 to 100"),
        ("answer = {}", "Q", "1 to 12 parts"),
        ("answer = {1: 1, '1': 2}", "Q", "its own name"),
        ("answer = {'a': {'b': 1}}", "Q", 'the part "a"'),
        ("answer = []", "Q\nChoices:\n- a\n- b", "names no choice"),
        ("answer = ['a', 'c']", "Q\nChoices:\n- a\n- b", '"c" is not one of the choices'),
        ("answer = slope = 1", "{{ slop }}", 'did you mean "slope"'),
        ("answer = text = 'x'", "{{ text:.2f }}", "cannot show"),
        ("answer = 'c'", "Q\nChoices:\n- a\n- b", "not one of the choices"),
        ("import os; os._exit(0)", "Q", "ended Python"),
    ],
)
def test_an_authors_error_is_not_a_question(ask, reference, body, message):
    with pytest.raises(ScriptFailed, match=message):
        ask(predict(reference, body))


@pytest.mark.parametrize("form", ["{{ %s:.2f }}", "${{ %s:.2f }}$", "{{ %s:.0%% }} of it"])
def test_a_choice_may_round_or_dress_the_value_that_it_shows(ask, form):
    reference = "answer, slip = 2 / 3, 1 / 3\nmistakes = {'That is the rest.': slip}"
    choices = f"Choices:\n- {form % 'answer'}\n- {form % 'slip'}"
    question = ask(predict(reference, "Share?", choices, attributes="shuffle=false"))
    assert question.grade("0").correct
    assert (question.grade("1").correct, question.grade("1").advice) == (False, "That is the rest.")


@pytest.mark.parametrize(
    ("answer", "message"), [("a", "not one of the choices"), ("{'a': a}", "parts are typed")]
)
def test_an_answer_must_name_just_one_choice(ask, answer, message):
    choices = "Choices:\n- up {{ a:.1f }}\n- down {{ a:.1f }}"
    with pytest.raises(ScriptFailed, match=message):
        ask(predict(f"a = 0.25\nanswer = {answer}", "Change?", choices))


DAYS = "import numpy as np\ndays = np.array(['2026-03-01', '2026-03-02'], 'M8[ns]')\n"


@pytest.mark.parametrize(
    ("value", "spec", "shown"),
    [
        ("days[0]", "", "2026-03-01 00:00:00"),
        ("days[0]", ":%d %B", "01 March"),
        ("days", ":%d", "[01, 02]"),
        ("days.astype('M8[D]')", "", "[2026-03-01, 2026-03-02]"),
        ("{'a': [days[0]]}", "", "{'a': [2026-03-01 00:00:00]}"),
        ("np.rec.fromarrays([days[:1], [7]])", "", "[(2026-03-01 00:00:00, 7)]"),
        ("np.array([days[0], 'NaT'], 'M8[ns]')", ":%d", "[01, NaT]"),
        ("(days[1] - days[0]) / 16", "", "1:30:00"),
        ("np.diff(days) * [2, 2.5]", "", "[2 days, 2 days 12:00:00]"),
        ("np.timedelta64(3, 'M')", "", "3"),
    ],
)
def test_numpy_times_show_as_times_whatever_their_unit(ask, value, spec, shown):
    assert ask(predict(f"{DAYS}x, answer = {value}, 1", "{{ x" + spec + " }}")).prompt == shown


@pytest.mark.parametrize("spec", ["", ":%d %B"])
@pytest.mark.parametrize(("answer", "right"), [("b", "1"), ("days[1:]", "1"), ("days", "0 1")])
def test_a_time_names_the_choice_that_shows_it(ask, answer, right, spec):
    choices = "Choices:" + "".join(f"\n- {{{{ {name}{spec} }}}}" for name in "ab")
    reference = f"{DAYS}a, b = days\nanswer = {answer}"
    question = ask(predict(reference, "When?", choices, attributes="shuffle=false"))
    assert question.grade(right).correct and not question.grade("0").correct
    assert "177" not in question.solution()[0].text


@pytest.mark.parametrize("answer", ["days[0]", "days[:1]", "days", "np.diff(days)"])
def test_a_time_is_never_asked_for_as_its_nanoseconds(ask, answer):
    with pytest.raises(ScriptFailed, match=r"but it is \[?(2026-03-01|1 day)"):
        ask(predict(f"{DAYS}answer = {answer}"))
