"""Recall cards whose reference draws the values that they show."""

from rung.app.questions.recall import without_points
from tests.support import div, fence, only_card, read, write_files

REFERENCE = fence("python reference", "n = rng.integers(10**6)\ntwice = 2 * n")
CARD = div(
    ".recall #r write=true",
    "Explain how to double {{ n }}.",
    REFERENCE,
    "Answer: Adding it to itself gives {{ twice }}.",
    "Points:\n- adds",
)


def test_each_seed_fills_in_the_prompt_and_the_answer(ask):
    first, second = ask(CARD, seed=1), ask(CARD, seed=2)
    assert first.is_self_graded and first.prompt != second.prompt
    n = int(first.prompt.split()[-1].rstrip("."))
    assert first.back == f"Adding it to itself gives {2 * n}."
    score = first.score("I add.", first.card)
    assert (score.share, score.right) == (None, f"{first.back}\n- adds")
    assert without_points(score.right, first.card) == first.back


def test_check_runs_the_reference(rung, tmp_path):
    assert rung("check", write_files(tmp_path / "good", CARD), "--seeds", 3).status == 0
    misspelt = write_files(tmp_path / "bad", CARD.replace("{{ twice }}", "{{ twise }}"))
    assert "twise" in rung("check", misspelt, "--seeds", 3).out


def test_points_cannot_vary():
    [problem] = read(CARD.replace("- adds", "- gets {{ twice }}")).problems
    assert "the same in every variant" in problem.message


def test_braces_are_text_on_a_card_with_no_reference():
    assert not only_card(div(".recall #r", "In Jinja, {{ n }}?", "Answer: A value")).is_filled_in
