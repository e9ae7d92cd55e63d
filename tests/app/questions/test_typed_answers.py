from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.app.questions.errors import Unreadable
from rung.app.questions.kinds import pose
from rung.app.questions.typed_numbers import read_number
from rung.app.sandbox.errors import ScriptFailed
from tests.support import div, fence, predict, read


@pytest.mark.parametrize(
    ("number", "spellings"),
    [
        (
            0.25,
            [
                ".25",
                "1/4",
                "1 / 4",
                "25%",
                "25 %",
                "2.5e-1",
                "0,25",
                "0,250",
                "¼",
                "+.25",
                "０.２５",
            ],
        ),
        (-3, ["−3", "-3", "– 3", "-3.", "-6/2"]),
        (0.001, ["1e-3", "1E−3", "1×10^-3", "1 x 10⁻³"]),
        (1.5, ["1½", "1 1/2", "1,5", "1.500"]),
        (1500.5, ["1,500.5", "1.500,5", "1 500,5", "1'500.5"]),
        (1_500_000, ["1,500,000", "1.500.000", "1_500_000", "1\u202f500\u202f000"]),
        (10**30 + 1, [str(10**30 + 1)]),
    ],
)
def test_numbers_as_people_type_them(number, spellings):
    assert {read_number(text) for text in spellings} == {Fraction(str(number))}


@pytest.mark.parametrize(
    "text",
    ["1,500", "12,345", "abc", "1/0", "10²", "1 2", "1.2.3", "1,50,0", "--1", "nan", "1e999", "%"],
)
def test_a_doubtful_number_is_asked_again(text):
    with pytest.raises(Unreadable):
        read_number(text)


def test_the_unit_may_be_typed():
    assert [read_number(text, "%") for text in ("25", "25%", "25 %")] == [25] * 3
    assert read_number("3 M²", "m²") == read_number("$3", "$") == -read_number("-$3", "$") == 3


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_reads_back(number):
    assert float(read_number(repr(number))) == number


@given(st.text("0123456789.,/%e-+ ½²'x^"))
def test_any_text_is_a_number_or_asked_again(text):
    try:
        assert isinstance(read_number(text), Fraction)
    except Unreadable as error:
        assert str(error)


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("**Café** au `lait`", ["café  AU lait ", "cafe\u0301 au lait"], ["cafe au lait", "café"]),
        ("\n- colour\n- color", ["Color", "colour"], ["colour color"]),
        ("Straße", ["STRASSE"], ["strase"]),
        ("$R^2$", ["R²", "r^2", "R2"], ["R"]),
        ("$10^2$", ["10^2"], ["102"]),
        ("`__init__`", ["__init__"], ["_init"]),
        ("1. FC Köln", ["1. fc köln"], ["FC Köln"]),
        ("it’s", ["it's"], ["its"]),
        ("1914–1918", ["1914-1918", "1914—1918", "1914−1918"], ["1914 1918"]),
        ("Lima.", ["Lima", "lima."], ["Lima.."]),
        ("Lima", ["Lima."], ["Lima?"]),
        ("git add .", ["git add ."], ["git add"]),
        ("`1.`", ["1."], ["1"]),
    ],
)
def test_type_cards(ask, answer, right, wrong):
    question = ask(div(".type #t", "Q", f"Answer: {answer}"))
    assert [text for text in right + wrong if question.grade(text).correct] == right


@pytest.mark.parametrize(("answer", "without_marks"), [("__init__", "init"), ("2*x*y", "2xy")])
def test_marks_that_only_look_like_emphasis_must_be_typed(answer, without_marks):
    question = pose(read(div(".type #t", "Q", f"Answer: {answer}")).cards[0], 1, None)
    assert question.grade(answer).correct and not question.grade(without_marks).correct


def test_a_choice_needs_the_exact_set_and_is_shuffled_by_seed(ask):
    card = div(".choice #c", "Q", "Choices:\n- [x] a\n- [X] `b`\n- [ ] c\n- [ ] d")
    question = ask(card)
    graded = [question.grade(question.response_from(s)).correct for s in ("ab", "a", "abc")]
    assert graded == [True, False, False]
    assert ask(card).choices == question.choices
    assert len({tuple(ask(card, seed).choices) for seed in range(10)}) > 3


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


def test_computed_choices_are_shuffled_and_fixed_ones_keep_their_order(ask):
    def places(choices, attributes=""):
        card = predict("a, b, answer = 1, 2, 1", "Q", f"Choices:\n{choices}", attributes=attributes)
        return {min(ask(card, seed).right) for seed in range(12)}

    assert places("- {{ a }}\n- {{ b }}\n- None of these") == {0, 1}
    assert places("- {{ a }}\n- {{ b }}", "shuffle=false") == places("- 1\n- 2") == {0}
    assert places("- 1\n- 2", "shuffle=true") == {0, 1}


@pytest.mark.parametrize(
    ("text", "stays_last"),
    [
        ("All of the above", True),
        ("*None of the above.*", True),
        ("all of these are true", True),
        ("Neither", True),
        ("`None`", False),
        ("All of the residuals", False),
    ],
)
def test_a_choice_about_the_others_stays_last(ask, text, stays_last):
    card = div(".choice #c", "Q", f"Choices:\n- [ ] a\n- [x] {text}\n- [ ] b")
    places = {min(ask(card, seed).right) for seed in range(20)}
    assert places == ({2} if stays_last else {0, 1, 2})
    assert ask(card.replace("#c", "#c shuffle=false")).right == {1}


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


def test_known_mistakes_explain_wrong_answers_only(ask):
    question = ask(predict("answer = 10.0\nmistakes = {'Doubled': 20, 'Too close': 10.01}"))
    assert [question.grade(text).advice for text in ("20.1", "10", "3")] == ["Doubled", "", ""]


def test_a_predicted_choice_is_named_by_its_text(ask):
    reference = "n = 3\nanswer = 'up 3'\nmistakes = {'Wrong way': 'down 3'}"
    question = ask(predict(reference, "Q", "Choices:\n- up {{ n }}\n- down {{ n }}"))
    assert question.grade(question.response_from(["up 3"])).correct
    assert question.grade(question.response_from(["down 3"])).advice == "Wrong way"


def test_predicted_output_is_compared_line_by_line(ask):
    question = ask(div(".predict #p", "Q", fence("python shown", "print('A', 1)\nprint(2)")))
    texts = ["A   1 \n2\n\n", "a 1\n2", "A 1 2", "A1\n2"]
    assert [question.grade(text).correct for text in texts] == [True, False, False, False]


@pytest.mark.parametrize(
    ("reference", "body", "message"),
    [
        ("x = 1", "Q", "sets no `answer`"),
        ("answer = float('nan')", "Q", "finite number"),
        ("answer = [1, 2]", "Q", "finite number"),
        ("answer = slope = 1", "{{ slop }}", 'did you mean "slope"'),
        ("answer = text = 'x'", "{{ text:.2f }}", "cannot show"),
        ("answer = 'c'", "Q\nChoices:\n- a\n- b", "not one of the choices"),
        ("import os; os._exit(0)", "Q", "ended Python"),
    ],
)
def test_an_authors_error_is_not_a_question(ask, reference, body, message):
    with pytest.raises(ScriptFailed, match=message):
        ask(predict(reference, body))
