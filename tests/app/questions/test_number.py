import pytest

from rung.app.sandbox.errors import ScriptFailed
from tests.support import predict


@pytest.mark.parametrize(
    ("answer", "attributes", "instruction", "right", "wrong"),
    [
        ("200.0", "", "within 1%", ["198", "202"], ["197.9"]),
        ("rng.integers(200, 201)", "", "exact", ["200", "200.0"], ["200.1"]),
        ("0.5", "tolerance=0.02", "±0.02", ["0.52", "48%"], ["0.521"]),
        ("-40", "tolerance=5%", "within 5%", ["-42"], ["40", "-43"]),
        ("1.6e-17", "tolerance=5%", "within 5%", ["1.65e-17"], ["0", "-5e-10", "2e-17"]),
        ("1e-17", 'tolerance="1% 1e-9"', "within 1%", ["0"], ["0.001"]),
        ("5e-8", "", "within 1%", ["5.04e-8"], ["5.09e-8"]),
        ("10**20 + 1", "", "exact", ["100000000000000000001"], ["1e20"]),
        ("__import__('decimal').Decimal('19.99')", "", "exact", ["19.99", "19,990000"], ["20"]),
        ("__import__('decimal').Decimal(1) / 3", "", "within 1%", ["0.333"], ["0.3"]),
        ("__import__('fractions').Fraction(1, 3)", "", "exact", ["1/3", "2/6"], ["0.333"]),
        ("25.0", 'unit="%"', "within 1%", ["25", "25%"], ["0.25"]),
    ],
)
def test_a_prediction_is_right_within_its_tolerance(
    ask, answer, attributes, instruction, right, wrong
):
    question = ask(predict(f"answer = {answer}", attributes=attributes))
    assert instruction in question.input.instruction
    assert [text for text in right + wrong if question.grade(text).correct] == right


RESIDUALS = """
import numpy as np
x, y = rng.normal(size=(2, 30)).round({digits}) * {scale}
residuals = y - np.polyval(np.polyfit(x, y, 1), x)
answer = residuals.{total}()
"""


@pytest.mark.parametrize("attributes", ["", "tolerance=5%"])
@pytest.mark.parametrize(
    ("digits", "scale", "total"), [(12, 1, "sum"), (1, 1, "mean"), (2, 10**6, "sum")]
)
def test_zero_is_right_for_rounding_noise(ask, attributes, digits, scale, total):
    card = predict(RESIDUALS.format(digits=digits, scale=scale, total=total), attributes=attributes)
    for seed in range(8):
        question = ask(card, seed)
        assert question.grade("0").correct and not question.grade("0.001").correct
        assert question.solution()[0].text == "0" and "%" in question.input.instruction


@pytest.mark.parametrize(
    "value",
    ["7 * 6.626e-34 * 5e14", "0.5**40", "np.sin(np.pi)", "np.round(rng.random() + 1) / 1e19"],
)
def test_a_tiny_answer_that_may_be_real_is_not_graded_until_the_author_says(ask, value):
    reference = f"import numpy as np\nanswer = {value}"
    with pytest.raises(ScriptFailed, match="write tolerance=1% if it is real"):
        ask(predict(reference))
    assert not ask(predict(reference, attributes="tolerance=1%")).grade("0").correct
    assert ask(predict(reference, attributes='tolerance="1% 1e-9"')).grade("0").correct


def test_known_mistakes_explain_wrong_answers_only(ask):
    question = ask(predict("answer = 10.0\nmistakes = {'Doubled': 20, 'Too close': 10.01}"))
    assert [question.grade(text).advice for text in ("20.1", "10", "3")] == ["Doubled", "", ""]
