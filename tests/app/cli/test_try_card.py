from tests.app.cli.conftest import DECK
from tests.support import DOUBLE, div, write_files


def test_try_shows_and_grades_a_variant_and_records_nothing(rung, tmp_path, home):
    deck = write_files(tmp_path / "deck", DECK)
    shown = rung("try", deck, "p", "--json").json
    number, at = int(shown["prompt"].split()[1]), ["try", deck, "p", "--seed", shown["seed"]]
    right = rung(*at, "--answer", 2 * number, "--json")
    assert (right.status, right.json["correct"], right.json["seed"]) == (0, True, shown["seed"])
    assert rung(*at, "--answer", "-1").status == 1
    (tmp_path / "answer.py").write_bytes(b"\xef\xbb\xbf" + DOUBLE.replace("\n", "\r\n").encode())
    assert rung("try", deck, "c", "--file", tmp_path / "answer.py").status == 0
    assert rung("try", deck, "pick", "--answer", "two", "--answer", "one").status == 0
    assert rung("try", deck, "pick", "--answer", "two").status == 1
    assert not home.exists()


def test_trying_a_broken_card_gives_its_own_problem(rung, tmp_path):
    deck = "".join(div(f".cloze #z{n}", "No blank") for n in range(9)) + div(".type #t", "Q")
    error = rung("try", write_files(tmp_path / "c", deck), "t").err
    assert "deck.md:37: a type card needs" in error and "blank" not in error
