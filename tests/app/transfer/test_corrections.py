"""A corrected front keeps its card's history, and no other card ever gets it."""

import pytest

from rung.content.formats.corrections import corrections
from rung.content.model.likeness import Sides

OTHERS = "sun,sol\nmoon,luna\nsea,mar\n"


@pytest.mark.parametrize(
    ("was", "now", "back", "is_the_same"),
    [
        ("Captial of Peru", "Capital of Peru?", "Lima", True),
        ("teh", "the", "il", True),
        ("cafe", "café", "coffee", True),
        ("ice cream", "icecream", "helado", True),
        ("Name the the author", "Name the author", "Eliot", True),
        ("recieve", "receive", "recibir", True),
        ("Pyhton has classes", "Python has classes", "true", True),
        ("The {{c1::liver}} maks bile", "The {{c1::liver}} makes bile", "", True),
        ("The {{c1::livr}} makes bile", "The {{c1::liver}} makes bile", "", True),
        ("Iran is in Asia", "Iraq is in Asia", "true", False),
        ("2 + 2", "2 * 2", "4", False),
        ("Who won in 1958?", "Who won in 1962?", "Brazil", False),
        ("House of Henry VII", "House of Henry VIII", "Tudor", False),
        ("Is vitamin A soluble", "Is vitamin D soluble", "in fat", False),
        ("x = y", "x != y", "a test", False),
        ("Is `[]` false?", "Is `{}` false?", "yes", False),
        ("ser", "estar", "to be", False),
        ("cat", "car", "a noun", False),
        ("犬", "狗", "dog", False),
        ("{{c1::a}} eats {{c2::b}}", "{{c1::b}} eats {{c2::a}}", "", False),
    ],
)
def test_what_is_a_correction(was, now, back, is_the_same):
    found = corrections({"old": Sides(was, back)}, {"new": Sides(now, back)}, [])
    assert found == ({"new": "old"} if is_the_same else {})


def test_in_doubt_no_card_is_matched():
    old, new = {"old": Sides("bake", "x")}, {"new": Sides("bike", "x")}
    assert not corrections(old, {"new": Sides("bike", "y")}, [])
    assert not corrections(old, new, [Sides("other", "x")])
    assert not corrections(old, new | {"rival": Sides("cake", "x")}, [])


@pytest.fixture
def studied(imported):
    """Import a table, and give the fronts that have a schedule."""

    def run(text):
        return [c["prompt"] for c in imported("w.csv", {"w.csv": text})[1] if c["interval"]]

    return run


@pytest.mark.parametrize("others", [OTHERS, ""])
def test_the_history_follows_a_card_through_every_later_version(rung, imported, studied, others):
    rung("rate", imported("w.csv", {"w.csv": f"hose,casa\n{others}"})[1][0]["id"], "pass")
    result, _ = imported("w.csv", {"w.csv": f"house,casa\n{others}"})
    assert (result["course"], result["skipped"]) == ("w", [])
    assert '"hose", now "house"' in result["remarks"][-1]
    assert studied(f"house,la casa\n{others}") == ["house"]
    assert studied(f"hose,manguera\nhouse,la casa\n{others}") == ["house"]
    assert studied(f"hose,manguera\nHouse,la casa\n{others}") == ["House"]
    assert studied(f"hose,manguera\nhouse,la casa\n{others}") == ["house"]
    assert studied(f"hose,manguera\n{others}") == []


def test_a_vault_card_is_corrected_too(rung, imported):
    _, cards = imported("v", {"v/a.md": "Largest plannet::Jupiter\nsun::star"})
    rung("rate", cards[0]["id"], "pass")
    _, [first, _] = imported("v", {"v/a.md": "Largest planet::Jupiter\nsun::star"})
    assert (first["id"], first["prompt"], first["interval"]) == (
        cards[0]["id"],
        "Largest planet",
        1,
    )


def test_a_card_from_another_note_is_another_card(rung, imported, tmp_path):
    files = {"v/Tin.md": "Symbol::Sn", "v/Zinc.md": "Symbol::Z", "v/Sky.md": "sun::star"}
    for card in imported("v", files)[1]:
        rung("rate", card["id"], "pass")
    (tmp_path / "v/Tin.md").unlink()
    _, cards = imported("v", {"v/Lead.md": "Symbol::Pb", "v/Zinc.md": "Symbol::Zn"})
    assert {c["answer"]: c["interval"] for c in cards} == {"star": 1, "Zn": 1, "Pb": None}


def test_the_remark_shows_what_was_corrected(imported):
    rest = " which lies on the coast of the Pacific and has some ten million people?"
    imported("w.csv", {"w.csv": f"{OTHERS}What is the captial of Peru{rest},Lima"})
    fixed = f"{OTHERS}What is the capital of Peru{rest},Lima"
    remark = imported("w.csv", {"w.csv": fixed})[0]["remarks"][-1]
    assert "the captial of Peru" in remark and "the capital of Peru" in remark


def test_a_new_column_of_ids_keeps_the_cards_and_corrects_no_front(imported):
    _, before = imported("w.csv", {"w.csv": f"front,back\n{OTHERS}"})
    rows = "".join(f"{number},{row}\n" for number, row in enumerate(OTHERS.split()))
    result, after = imported("w.csv", {"w.csv": f"id,front,back\n{rows}"})
    assert after == before and "corrected" not in " ".join(result["remarks"])
