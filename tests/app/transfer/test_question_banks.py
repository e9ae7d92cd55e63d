"""Importing Moodle's banks, and answering the cards that they become."""

import base64
import re

import pytest

from rung.content.parsing.course import read_course
from tests.moodle_fixture import answer, calculated, datasets, question, quiz

GIFT = r"""$CATEGORY: $course$/top/Metals

Tin?{=Sn ~Ti#That is titanium.}

Lead?{=Pb =plumbum}

Tin melts at how many degrees?{#232:2}

The middle one of 12, 15 and 19?{#15}

Is $$\\nosuch x$$ drawn?{F}

Match.{=tin -> Sn =lead -> Pb}
"""


@pytest.fixture
def course(tmp_path):
    return tmp_path / "course"


@pytest.fixture
def bring(rung, tmp_path, course):
    def run(name, text, *options):
        (tmp_path / name).write_text(text)
        return rung("import", tmp_path / name, "--into", course, "--json", *options).json

    return run


def cards_in(course):
    return [card for _, card in read_course(course).cards()]


def test_a_bank_in_a_txt_file_passes_the_check_and_is_graded_as_in_moodle(bring, rung, course):
    [skipped] = bring("bank.txt", GIFT)["skipped"]
    assert skipped["where"] == "part of line 11"
    assert "shows as its LaTeX" in skipped["reason"]
    assert rung("check", course).status == 0
    assert [path.name[:6] for path in course.glob("*.md")] == ["metals"]
    answers = [("Sn", "Ti"), ("PLUMBUM", "Sn"), ("234", "234.1"), ("15", "12"), ("False", "True")]
    for card, (right, wrong) in zip(cards_in(course), answers, strict=False):
        assert rung("try", course, card.id, "--answer", right, "--json").json["correct"]
        assert not rung("try", course, card.id, "--answer", wrong, "--json").json["correct"]


def test_a_second_import_keeps_ids_and_edits(bring, course):
    bring("bank.gift", GIFT)
    before = [card.id for card in cards_in(course)]
    [file] = course.glob("*.md")
    file.write_text(file.read_text().replace("plumbum", "Blei"))
    bring("bank.gift", "Gold?{=Au}\n\n" + GIFT.replace("232:2", "232:5"))
    cards = {card.id: card for card in cards_in(course)}
    assert len(cards) == len(before) + 1
    assert cards[before[1]].accepted == ("Pb", "Blei")
    assert cards[before[2]].tolerance.absolute == 5


def test_a_tables_option_settles_a_txt_file(bring, course):
    bring("table.txt", "truth {T}\n", "--separator", "space")
    assert [(card.kind, card.answer) for card in cards_in(course)] == [("recall", "{T}")]


def test_calculated_questions_draw_moodles_own_values(bring, rung, course):
    choices = (
        answer("{={a}*2} m", 100),
        answer("{={a}*3} m", 0, "Not thrice {a}."),
        datasets(a=[7, 8]),
    )
    bank = quiz(
        calculated("{u} V over {r} ohms, in {other} {{ x }}?", "{u}/{r}", u=[12, 9], r=[5, 4]),
        question("calculatedmulti", "Twice {a}?", *choices),
    )
    assert bring("bank.xml", bank)["skipped"] == []
    assert rung("check", course).status == 0
    number, choice = cards_in(course)
    for seed in range(3):
        attempt = "try", course, number.id, "--seed", seed, "--json", "--answer"
        result = rung(*attempt[:-1]).json
        volts, ohms = map(int, re.findall(r"\d+", result["prompt"]))
        assert (volts, ohms) in [(12, 5), (9, 4)]
        assert rung(*attempt, volts / ohms * 1.009).json["correct"]
        assert not rung(*attempt, volts / ohms * 1.02).json["correct"]
    attempt = "try", course, choice.id, "--seed", 1, "--json"
    twice = 2 * int(re.findall(r"\d+", rung(*attempt).json["prompt"])[0])
    assert rung(*attempt, "--answer", f"{twice} m").json["correct"]


def test_pictures_of_one_name_stay_apart_and_a_folder_is_one_course(rung, tmp_path, course):
    def with_picture(data):
        file = f'<file name="a b.png" encoding="base64">{base64.b64encode(data).decode()}</file>'
        prompt = '<img src="@@PLUGINFILE@@/a%20b.png?time=1">'
        return question("shortanswer", prompt, answer("x", 100), files=file)

    folder = tmp_path / "banks"
    folder.mkdir()
    (folder / "a.xml").write_text(quiz(with_picture(b"\x89PNG1"), with_picture(b"\x89PNG2")))
    (folder / "b.gift").write_text('<img src="c.png">{T}\n\n<img src="../out.png">{T}')
    (folder / "c.png").write_bytes(b"\x89PNG3")
    (tmp_path / "out.png").write_bytes(b"\x89PNG4")
    (folder / "other.xml").write_text("<project/>")
    [skipped] = rung("import", folder, "--into", course, "--json").json["skipped"]
    assert skipped["where"] == "b.gift, line 3"
    shown = [(course / card.prompt.partition("(")[2][:-1]) for card in cards_in(course)]
    assert [path.read_bytes()[-1:] for path in shown] == [b"1", b"2", b"3"]
    assert rung("check", course).status == 0
