"""GIFT's syntax, and the cards that its questions become."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.app.common.errors import RungError
from rung.app.render.inline import plain_text
from rung.content.formats.moodle.cards import cards_of
from rung.content.formats.moodle.gift import looks_like_gift, read_gift
from rung.content.formats.moodle.pictures import Pictures
from rung.content.formats.moodle.questions import Question, deck_of
from rung.content.formats.notes import WrittenCard
from rung.content.parsing.writing import read_back


def marks(card):
    return [(plain_text(choice.text), choice.right) for choice in card.choices]


@pytest.mark.parametrize(
    "answers",
    [
        "=Sn ~Ti ~Tn",
        "=Sn~Ti~Tn",
        "\n=Sn\n~Ti\n~Tn\n",
        "\n~=Sn\n\n~Ti\n~Tn\n\n",
        "~=Sn~Ti~Tn",
        "~%100%Sn ~%-50%Ti ~Tn",
    ],
)
def test_a_choice_however_it_is_laid_out(read, answers):
    found = read(f"::tin::The symbol of tin?{{{answers}}}")
    assert marks(found.card) == [("Sn", True), ("Ti", False), ("Tn", False)]
    assert (found.card.prompt, found.reasons) == ("The symbol of tin?", [])


def test_feedback_comments_tags_and_a_missing_word(read):
    card = read(
        "// [tag:soft metals] [id:7]\r\nTin is {\r\n// a remark\r\n"
        "=soft#Yes.\r\n~hard#No.\r\n~blue#No.\r\n####It bends.} to touch."
    ).card
    assert plain_text(card.prompt) == "Tin is _____ to touch."
    assert card.why == "It bends.\n\n- soft → Yes.\n- hard / blue → No."
    assert card.tags == ("soft-metals",)


def test_true_or_false_has_the_wrong_answers_feedback_first(read):
    card = read("Tin is a gas.{F#Think again.#Quite.}").card
    assert (marks(card), card.shuffle) == ([("True", False), ("False", True)], False)
    assert card.why == "- True → Think again.\n- False → Quite."


def test_escapes_and_signs_that_can_only_be_text(read):
    card = read("Which is \\{1\\}\\: a \\\\ set?{\n=x == 1\n~\\~x \\# y\n~x = 2\n}").card
    assert plain_text(card.prompt) == "Which is {1}: a \\ set?"
    assert marks(card) == [("x == 1", True), ("~x # y", False), ("x = 2", False)]


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        ("[html]<p>A <b>b</b>\nc</p>", "A **b** c"),
        ("[markdown]A *b*\n```python\nx\n```", "A *b*\n```python\nx\n```"),
        ("[markdown]A *b* <sub>2</sub> $$a_1 * b_2$$ costs $5", "A *b* ₂ $a_1 * b_2$ costs \\$5"),
        ("[plain]<b>*a*</b>", "\\<b>\\*a\\*</b>"),
        ("A <b>b</b> and\nc", "A **b** and<br>\nc"),
        ("Include <stdio.h>?", "Include \\<stdio.h>?"),
        (r"\(\)Is \(x < y\) or $$y^2$$?", "Is $x < y$ or $y^2$?"),
        (r"Is $x \in A$ for $x$, at $5 or $6?", r"Is $x \in A$ for $x$, at \$5 or \$6?"),
        ("Is $a+$ b?", r"Is \$a+\$ b?"),
        ("[html]if x:<br>&nbsp; y", "if x:<br>\n&nbsp;&nbsp;y"),
        ("[html]<code>echo $$ $$</code>", "`echo $$ $$`"),
        ("[markdown]Go\\n\\:\\:\\:\\nAnswer\\: no", "Go\n  :::\n  Answer: no"),
    ],
)
def test_text_formats(read, text, prompt):
    assert read(text + "{T}").card.prompt == prompt


@pytest.mark.parametrize(
    ("answers", "script", "tolerance"),
    [
        ("#3", "answer = 3", 0),
        ("#-2.50:0.1", "answer = -2.5", 0.1),
        ("#0.1..0.3", "answer = 0.2", 0.1),
        ("#=10:1 =11:2 ~#No.", "answer = 11", 2),
        ("#6.02e23:1e21", "answer = 6.02e+23", 1e21),
    ],
)
def test_numbers(read, answers, script, tolerance):
    card = read(f"How much?{{{answers}}}").card
    assert (card.scripts[0].source, card.tolerance.absolute) == (script, tolerance)


def test_matching_with_a_decoy(read):
    card = read("Match.{=std\\:\\:map -> tree =list -> chain = -> heap}").card
    assert [(p.left, p.right) for p in card.pairs] == [("std::map", "tree"), ("list", "chain")]
    assert card.decoys == ("heap",)


def test_choices_that_name_others_get_letters_and_keep_their_order(read):
    card = read("Metals?{~tin ~lead =Both A and B}").card
    assert (card.choices[1].text, card.shuffle) == ("(b) lead", False)


@pytest.mark.parametrize(
    ("question", "kind", "reason"),
    [
        ("Q{=a ~%50%b ~c}", "choice", '"b" earns 50%'),
        ("Q{=a =b ~c}", "choice", "any one of 2"),
        ("Q{~%75%a ~%25%b ~c}", "choice", "different weights"),
        ("Q{=tin =stann*}", "type", "wildcards: stann*"),
        ("Q{=stann*}", "recall", "wildcards"),
        ("Q{#=2 =-2}", "recall", "not one range"),
        ("Q{#=%0%2 =2:1}", "recall", "not one range"),
        ("Q{}", "recall", "no model answer"),
        ("Just words.", None, "description"),
        ("Q{~a ~b}", None, "none of its choices"),
        ("Q{=*}", None, "any answer"),
        ("Q{#ten}", None, '"ten" is not a number'),
        ("Q{=x=1 ~x=2}", None, "write \\="),
        ("if (a) { b } ?{T}", None, "braces besides"),
        ("Q{=a ~b", None, "do not pair"),
        ('<img src="gone.png">{T}', None, "the picture gone.png"),
    ],
)
def test_what_is_lost_is_listed(read, question, kind, reason):
    found = read(question)
    assert [card.kind for card in found.cards] == ([kind] if kind else [])
    assert len(found.reasons) == 1
    assert reason in found.reasons[0]


@pytest.mark.parametrize(
    ("text", "is_gift"),
    [
        ("::a::Say why.{}", True),
        ("$CATEGORY: a\n", True),
        ("// note\nTin, or lead? {=Sn ~Pb}", True),
        ("Tin?{T}\n\nLead?{\n=a\n~b\n}\n", True),
        ("dict\t{}\nset\t{1}\n", False),
        ("truth\t{T}\nlie\tF\n", False),
        ("::before\ta pseudo-element\n::after\tanother\n", False),
        ("{{c1::Tin}} is soft\tx\n", False),
        ("a,b\n\nc,d\n\ne,{=f}\n", False),
    ],
)
def test_gift_is_told_from_a_table(text, is_gift):
    assert looks_like_gift(text) == is_gift


def test_a_category_names_a_deck():
    assert deck_of("$course$/top/Unit 1/TCP//IP") == "Unit 1::TCP/IP"


PIECES = [*"{}=~#%:*\n\\<>$`", "::", "->", "####", "[html]", "[markdown]", "1", "..", " a ", "T"]
TEXTS = st.lists(st.sampled_from([*PIECES, "{1:SA:", "{{ x }}", "```"]), max_size=12).map("".join)


@given(TEXTS, TEXTS)
def test_any_text_gives_its_own_card_or_a_reason(prompt, answers):
    for entry in read_gift(f"{prompt}{{{answers}}}", Pictures()):
        if isinstance(entry, Question):
            entry.id = "q"
            for note in cards_of([entry]):
                if isinstance(note, WrittenCard):
                    with suppress(RungError):
                        assert [card.id for card in read_back(note.text)] == [note.id]
                else:
                    assert note.reason


@pytest.mark.parametrize("answer", ["15", "15:0.5"])
def test_a_number_that_stands_in_its_prompt_is_still_graded(read, answer):
    found = read(f"The median of 12, 15, 19?{{#{answer}}}")
    assert (found.card.kind, found.reasons) == ("predict", [])
