import msgspec
import pytest

from rung.app.questions.errors import Unreadable
from rung.app.questions.paper import item_for
from tests.support import predict

REFERENCE = """
    answer = {"Mean": 7341.5, "Slope": "2*x", "Ends": [18, 29], "Even": True}
    mistakes = {"That is the sum.": {"Mean": 14683}}
"""


@pytest.fixture
def question(ask):
    return ask(predict(REFERENCE, attributes='formula="x"'))


def test_each_part_is_graded_in_its_own_way(question):
    assert question.grade("7340\nx+x\n18 29\nyes").correct
    assert question.grade("14683\nx+x\n18 29\nyes").advice == "That is the sum."
    assert question.grade("7340\n\n18 29").summary == "Still to answer: Slope, Even."
    with pytest.raises(Unreadable, match=r"^Slope: "):
        question.grade("7340\nx+\n18 29\nyes")


def test_an_unreadable_part_costs_only_itself_and_is_flagged(question):
    score = question.score("7340\nx+\n18 0\ntrue", question.card)
    assert (score.share, score.flag[:19]) == (2.5 / 4, "Slope is unreadable")


def test_true_for_every_part_earns_nothing(ask):
    question = ask(predict("answer = {'a': True, 'b': True, 'c': False}"))
    shares = [
        question.score("\n".join(said), question.card).share for said in ("ttt", "tff", "ttf")
    ]
    assert shares == [0, 0.5, 1]


def test_a_paper_has_the_boxes_and_none_of_their_answers(question):
    item = item_for(question, 1)
    assert item.input(None) == question.input
    assert not any(text in msgspec.json.encode(item) for text in (b"7341", b"2*x", b"18", b"29"))


def test_a_part_that_is_rounding_noise_is_zero(ask):
    reference = "x = rng.normal(size=50)\nanswer = {'n': 50, 'sum': (x - x.mean()).sum()}"
    assert ask(predict(reference)).grade("50\n0").correct
