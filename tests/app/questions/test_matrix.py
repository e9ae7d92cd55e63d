import pytest

from rung.app.questions.errors import Unreadable
from tests.support import predict


def asking(ask, answer, attributes=""):
    return ask(predict(f"import numpy as np\nanswer = {answer}", attributes=attributes))


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (
            "[1, -2]",
            ["1 -2", "1,−2", "(1, -2)", "1; -2", "[[1], [-2]]"],
            ["1", "1 -2 0", "1 -2.01"],
        ),
        ("np.array([[1], [2]])", ["1 2", "1; 2"], ["2 1"]),
        ("np.arange(4).reshape(2, 2)", ["0 1; 2 3;", "[[0 1]\n [2 3]]"], ["0 1 2 3", "0 2; 1 3"]),
        ("[1 / 3, 0.0]", ["1 / 3  0", "0.333 0"], ["0.3 0", "0.333 0.001"]),
        ("[np.cos(np.pi / 2), 1.0]", ["0 1"], ["1 0"]),
        ("np.array([1, 5]) > 1", ["False True", "[false, true]", "0 1"], ["True True"]),
        ("{2, 3, 8}", ["2 3 8", "8 3 2", "{3, 2, 8}"], ["2 3", "2 3 3", "2 3 8 8"]),
        ("{(1, 2)}", ["1 2"], ["2 1"]),
        ("[1e-7, 0.0]", ["1e-7 0"], ["1e-7 5e-10"]),
    ],
)
def test_a_matrix_is_read_as_people_type_it(ask, answer, right, wrong):
    question = asking(ask, answer)
    assert all(question.grade(typed).correct for typed in [*right, question.solution()[0].text])
    assert not any(question.grade(typed).correct for typed in wrong)


def test_what_is_no_matrix_is_asked_again(ask):
    question = asking(ask, "[1.5, 2.5]", 'unit="m"')
    assert question.grade("1.5 2.5 m").correct
    for typed in ("1 2; 3", "1 two", "1,5 2,5", "[]", "1 " * 101):
        with pytest.raises(Unreadable):
            question.grade(typed)


def test_one_number_everywhere_earns_nothing(ask):
    question = asking(ask, "np.eye(2)")
    typed = ("0 0; 0 0", "1 1; 1 1", "1 0 0 1", "1 0; 0 7")
    assert [question.score(text, question.card).share for text in typed] == [0, 0, 0, 0.75]
