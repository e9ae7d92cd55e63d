import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.app.questions.errors import Unreadable
from rung.app.questions.formula import FormulaQuestion, SampledFormula
from rung.app.questions.formula_values import value_at
from rung.app.questions.typed_formulas import read_formula
from rung.app.sandbox.errors import ScriptFailed
from tests.support import only_card, predict

CARD = only_card(predict("answer = 0", attributes='formula="x y n theta"'))


def verdicts(answer, typed):
    """On several seeds, since no seed may be unfair."""
    formulas = (SampledFormula.of(answer, CARD.symbols, seed) for seed in range(4))
    return {FormulaQuestion(CARD, 0, [formula]).grade(typed).correct for formula in formulas}


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        ("2*x + 5", "5+2X"),
        ("2*x + -3", "2·x − 3"),
        ("x**2", "x²"),
        ("3*x**2*y", "3x^2y"),
        ("n*(n+1)/2", "1/2 n(n+1)"),
        ("-(x**2)", "-x^2"),
        ("2**(x**2)", "2^x^2"),
        ("exp(-x**2/2)/sqrt(2*pi)", "e^(-x²/2)/√(2π)"),
        ("sin(2*theta)", "2 sin θ cos θ"),
        ("1", "sin^2 x + cos²(x)"),
        ("0", "sin(pi) + (x+1)^2 - x^2 - 2x - 1"),
        ("1", "cosh(x)^2 - sinh(x)^2"),
        ("1/(1+exp(x))", "1 - 1/(1+e^-x)"),
        ("(x-1)^6", "x^6 - 6x^5 + 15x^4 - 20x^3 + 15x^2 - 6x + 1"),
        ("x + 1", "(x^2-1)/(x-1)"),
        ("x", "log(exp(x))"),
        ("abs(x - abs(y))", "|x - |y||"),
        ("abs(x)", "sqrt(x^2)"),
        ("log(x*y)", "ln x + ln y"),
        ("2*log(x)", "log(x^2)"),
        ("sqrt(x*(1-x)/n)", "sqrt(x - x^2)/sqrt(n)"),
        ("sqrt(x - 100)", "(x-100)^0.5"),
        ("cbrt(x)", "x^(1/3)"),
        ("(-1)^n", "cos(n pi)"),
        ("(-x)^n", "(-1)^n x^n"),
        ("n!", "n(n-1)!"),
        ("choose(n, 2)", "n(n-1)/2"),
        ("log2(x)", "log(x, 2)"),
        ("n*x^(n-1)", "n x^n/x"),
    ],
)
def test_equal_formulas_are_right(answer, typed):
    assert verdicts(answer, typed) == {True}


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        ("2*x + 5", "2x + 5.001"),
        ("x", "abs(x)"),
        ("x", "sqrt(x)^2"),
        ("x", "floor(x)"),
        ("x", "min(x, 100)"),
        ("x", "(1e30 + x) - 1e30"),
        ("x", "x^999"),
        ("x", "x^x^x^x^x"),
        ("x*y", "abs(x)*abs(y)"),
        ("log(abs(x))", "log(x)"),
        ("sqrt(x)", "sqrt(-x)"),
        ("exp(-x^2)", "0"),
        ("1e-12*x", "2e-12x"),
        ("0", "1e-12"),
        ("x/3", "0.333x"),
        ("(-1)^n", "1"),
    ],
)
def test_other_formulas_are_wrong(answer, typed):
    assert verdicts(answer, typed) == {False}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("2z", '"z" is not known'),
        ("2x +", "ends too soon"),
        ("(x", "is missing"),
        ("x)", "out of place"),
        ("x2", "missing before 2"),
        ("y = 2x", "after the ="),
        ("1/2x", "what divides"),
        ("e^2x", "show the power"),
        ("√2x", "under the root"),
        ("sin^-1 x", "inverse"),
        ("max(x)", "does not take"),
        ("x + 1/0", "no real value"),
        ("9^9^9^9", "too large"),
        ("x^1000000", "too large"),
        ("1e999", "too large"),
        ("9999999!", "too large"),
        ("(" * 100 + "x" + ")" * 100, "too deeply"),
        ("-" * 100 + "x", "too deeply"),
        ("x+" * 200 + "x", "at most 300"),
        ("__import__('os').getpid()", "not known"),
        ("x.real", "not known"),
    ],
)
def test_what_cannot_be_read_is_asked_again(typed, message):
    with pytest.raises(Unreadable, match=message):
        read_formula(typed, CARD.symbols)


PIECES = [*"xye0129.+-*/^()|!, ²½√π٣", "sin", "log", "max", "floor", "sqrt", "choose", "1e308"]
SQUARE = FormulaQuestion(CARD, 0, [SampledFormula.of("x^2 + n", CARD.symbols, 0)])


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_is_wrong_or_asked_again(typed):
    try:
        assert not SQUARE.grade(typed).correct
    except Unreadable as error:
        assert str(error)


SUMS = st.recursive(
    st.sampled_from(["x", "y", "2", "0.5", "x**2", "2**-y"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from("+-*"), inner).map("".join)
        | inner.map("-({})".format)
        | inner.map("{}/3".format)
    ),
    max_leaves=8,
)


@given(SUMS)
def test_precedence_is_pythons(text):
    point = {"x": 1.7, "y": -0.3}
    ours = value_at(read_formula(text, ("x", "y")), point).value
    assert math.isclose(ours, eval(text, dict(point)), abs_tol=1e-9)


def test_a_card_has_mistakes_a_tolerance_and_clear_errors(ask):
    reference = "answer = 'x/3'\nmistakes = {'Divide.': '3*x'}"
    question = ask(predict(reference, attributes='formula="x" tolerance=1%'))
    assert question.grade("0.333x").correct and question.grade("3x").advice == "Divide."
    for answer, message in (("2*y", '"y" is not known'), ("sqrt(-1 - x^2)", "too few points")):
        with pytest.raises(ScriptFailed, match=message):
            ask(predict(f"answer = {answer!r}", attributes='formula="x"'))


@pytest.mark.parametrize(("prompt", "given_away"), [("Is it $2x$?", True), ("$x^2 + 2x$", False)])
def test_a_prompt_that_holds_the_answer_is_noticed(ask, prompt, given_away):
    question = ask(predict("answer = '2*x'", prompt, attributes='formula="x"'))
    assert bool(question.places_of_the_answer(is_fixed=True)) == given_away
