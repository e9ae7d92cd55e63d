from hypothesis import example, given
from hypothesis import strategies as st

from rung.app.common.errors import RungError
from rung.content.parsing.writing import quick_card
from tests.support import read, recall


@given(
    *[st.lists(st.sampled_from([":::", "Answer: x", "why:", "<!--", "-->", "```", "a", ""]))] * 2
)
@example(["```"], ["```", "Answer: x", ":::", "```"])
def test_a_quick_card_reads_back_whole_or_is_refused(prompt, answer):
    try:
        text = quick_card("\n".join(prompt), "\n".join(answer))
    except RungError:
        return
    document = read(text + recall("next"))
    card, following = document.cards
    assert tuple(side.replace("\\", "").split() for side in (card.prompt, card.answer)) == (
        " ".join(prompt).split(),
        " ".join(answer).split(),
    )
    assert following.id == "next"
