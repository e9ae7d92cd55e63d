import pytest

from tests.support import div, predict


def test_a_choice_needs_the_exact_set_and_is_shuffled_by_seed(ask):
    card = div(".choice #c", "Q", "Choices:\n- [x] a\n- [X] `b`\n- [ ] c\n- [ ] d")
    question = ask(card)
    graded = [question.grade(question.response_from(s)).correct for s in ("ab", "a", "abc")]
    assert graded == [True, False, False]
    assert ask(card).choices == question.choices
    assert len({tuple(ask(card, seed).choices) for seed in range(10)}) > 3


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


def test_a_predicted_choice_is_named_by_its_text(ask):
    reference = "n = 3\nanswer = 'up 3'\nmistakes = {'Wrong way': 'down 3'}"
    question = ask(predict(reference, "Q", "Choices:\n- up {{ n }}\n- down {{ n }}"))
    assert question.grade(question.response_from(["up 3"])).correct
    assert question.grade(question.response_from(["down 3"])).advice == "Wrong way"


def test_a_script_can_draw_several_right_choices(ask):
    reference = "answer = [1, 2]\nmistakes = {'Too big': 4, 'Both': [1]}"
    question = ask(predict(reference, "Q", "Choices:\n- 1\n- 2\n- 3\n- 4"))
    responses = [question.response_from(picked) for picked in ("12", "1", "124", "1234", "13")]
    assert [question.score(each, question.card).share for each in responses] == [1, 0.5, 0.5, 0, 0]
    assert [question.grade(each).advice for each in responses[:3]] == ["", "Both", "Too big"]


def test_a_list_of_one_does_not_say_so_and_a_list_can_be_one_choice(ask):
    assert ask(predict("answer = [1]", "Q", "Choices:\n- 1\n- 2")).input.multiple
    question = ask(predict("answer = [1, 2]", "Q", "Choices:\n- `[1, 2]`\n- 1\n- 2"))
    assert (question.input.multiple, question.right) == (False, {0})
