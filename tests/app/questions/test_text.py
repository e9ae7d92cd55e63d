import pytest

from rung.app.questions.kinds import pose
from tests.support import div, read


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
