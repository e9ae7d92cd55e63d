import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.app.questions.errors import Unreadable
from rung.app.questions.kinds import pose
from rung.app.questions.paper import as_on_paper, item_for
from tests.support import div, only_card


def card_of(rights, decoys=""):
    listed = ["Pairs:", *(f"- {left} :: {right}" for left, right in enumerate(rights))]
    listed += ["Decoys:", *(f"- {decoy}" for decoy in decoys)] if decoys else []
    return only_card(div(".match #m", "Match.", *listed))


def response(question, rights):
    return question.response_from([f"{left} :: {right}" for left, right in enumerate(rights)])


def share(question, rights):
    return question.score(response(question, rights), question.card).share


@given(
    st.text("abcd", min_size=2, max_size=6).filter(lambda rights: len(set(rights)) > 1),
    st.text("ax", max_size=2),
    st.integers(0, 1000),
)
def test_guessing_earns_nothing(rights, decoys, seed):
    question = pose(card_of(rights, decoys), seed, None)
    shown = question.input.rights
    assert sorted(shown) == sorted({*rights, *decoys})
    assert share(question, rights) == 1
    assert len(shown) == 2 or share(question, shown[: len(rights)]) == 0
    assert all(share(question, right * len(rights)) == 0 for right in shown)


def test_each_right_pair_earns_its_share_but_a_review_wants_them_all():
    question = pose(card_of("abcd", "x"), 1, None)
    assert [share(question, given) for given in ("abdc", "abcx", "a")] == [0.5, 0.75, 0.25]
    assert question.grade(response(question, "a")).ask_again
    assert "Mismatched: 3 → x" in question.grade(response(question, "abcx")).feedback


def test_try_finds_the_separator_among_other_colons():
    card = only_card(div(".match #m", "Match.", "Pairs:\n- `xs[::-1]` :: a\\::b\n- c :: d"))
    question = pose(card, 1, None)
    assert question.grade(question.response_from(["c::d", "xs[::-1] :: a::b"])).correct
    for answers in (["c"], ["c :: e"], ["c :: d", "c :: a::b"]):
        with pytest.raises(Unreadable):
            question.response_from(answers)


@pytest.mark.parametrize("seed", range(12))
def test_a_paper_is_marked_against_corrected_pairs(seed):
    built = pose(card_of("acb"), seed, None)
    now = as_on_paper(card_of("abc"), seed, item_for(built, 1).fingerprint, None)
    assert now.score(response(built, "abc"), built.card).share == 1


def test_two_right_sides_are_shown_in_either_order():
    card = card_of("ab")
    questions = [pose(card, seed, None) for seed in range(200)]
    in_place = [each for each in questions if each.rights == ["a", "b"]]
    assert 70 < len(in_place) < 130
    assert share(in_place[0], "ab") == 1 and share(in_place[0], "ba") == 0
