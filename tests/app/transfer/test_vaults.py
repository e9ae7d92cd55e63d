"""Obsidian's vaults and hashcards' folders."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from blake3 import blake3

from rung.content.formats.markdown_decks import read_markdown
from rung.content.formats.notes import Ids
from tests.systems import needs_links

SETTINGS = "v/.obsidian/plugins/obsidian-spaced-repetition/data.json"


def sides(cards):
    return [(card["prompt"], card["answer"]) for card in cards]


def test_a_vault_is_one_course_with_its_pictures_and_sounds(imported, rung):
    files = {
        "v/one/a.md": "#flashcards/art\n\nHere::![[x.png|300]]\nFar::![[Say It.mp3]]",
        "v/two/b.md": "---\ntags: [flashcards]\n---\nThere::![a cat](x.png)\n![[gone.png]]::lost",
        "v/diary.md": "mood:: fine",
        "v/.trash/c.md": "#flashcards\nold::card",
        "v/one/x.png": "first",
        "v/two/x.png": "second",
        "v/files/say it.mp3": "sound",
    }
    result, cards = imported("v", files)
    shown = [Path(result["path"], c["answer"].partition("(")[2][:-1]).read_text() for c in cards]
    assert shown == ["first", "sound", "second"]
    assert [card["tags"] for card in cards] == [["art"], ["art"], []]
    assert [skipped["where"] for skipped in result["skipped"]] == ["two/b.md, line 5"]
    assert "diary.md" in result["remarks"][0]


@needs_links
def test_no_file_outside_the_folder_comes_along(imported, tmp_path):
    (tmp_path / "v").mkdir()
    (tmp_path / "v/link.png").symlink_to(tmp_path / "private.png")
    files = {"v/a.md": "a::x ![[../private.png]] ![[link.png]]", "private.png": "mine"}
    result, _ = imported("v", files)
    assert not Path(result["path"], "data").exists()


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("a::[[B#C|the c]], [[B#C]] and `[[d]]`", [("a", "the c, B > C and `[[d]]`")]),
        ("a::[b](B%20note.md) %%private%% ==c== ^x1", [("a", "b  **c**")]),
        ("a::![[B#^fact]]", [("a", "A fact.")]),
        ("a::![[B#Part two]]", [("a", "## Part two\nMore.")]),
        ("a::<b>b</b> <span style='x'>c</span> <T>", [("a", "**b** c <T>")]),
        ("a\n?\n1\n2\n- 3\n```\n4\n5\n```", [("a", "1<br>\n2\n- 3\n```\n4\n5\n```")]),
        ("a\n?\n| x |\n|---|\n| y |", [("a", "| x |\n|---|\n| y |")]),
        ("> [!tip]- Ask\n> ?\n> b", [("**Ask**", "b")]),
        ("> [!note]\n> It is ==b==.", [("**Note**<br>\nIt is […].", "b")]),
        ("a::1\nb\n?\nstd::map", [("a", "1"), ("b", "std::map")]),
        ("==1;;a;;first== ==2;;b== ==1;;c==", [("[first] b […]", "a, c"), ("a […] c", "b")]),
        ("==ah;;a== ==sa;;b==", [("[…] b", "a"), ("… […]", "b")]),
        ("Is a::b valid\n?\nyes", [("Is a::b valid", "yes")]),
        ("a::$\\huge x^2$", [("a", "$x^2$")]),
        ("It is {{c1::b}}.", [("It is […].", "b")]),
        ("Q: a\n?\nA: b", [("Q: a", "A: b")]),
    ],
)
def test_a_card_shows_what_obsidian_shows(imported, text, cards):
    other = "## Part one\n\nA fact. ^fact\n\n## Part two\nMore.\n## Part three\n"
    assert sides(imported("v", {"v/a.md": f"#flashcards\n\n{text}", "v/B.md": other})[1]) == cards


def test_a_note_that_embeds_itself_comes_to_an_end(imported):
    [card] = imported("a.md", {"a.md": "a::b ![[a]] ![[a]]"})[1]
    assert len(card["answer"]) < 500


@pytest.mark.parametrize(
    "schedule",
    [
        "\n<!--SR:!2026-06-01,14,250-->",
        " <!--SR:2026-06-01,14,250-->",
        " ^id-1\n\n<!--SR:!01-06-2026,14,250-->",
        "\n<!--SR:!Mon Jun 01 2026,14,250-->",
        "\n<!--SR:!fsrs,2026-06-01T11:00:00.000Z,14,14.2,4.2,2,5,0,0,2025-05-18T11:00:00.000Z-->",
        "\n> [!sr|card-metadata]\n> <!--SR:!2026-06-01,14,250--> ^sr-data-id-1",
    ],
)
def test_every_form_of_schedule(imported, schedule):
    text = "\n\n".join(card + schedule for card in ("a::b", "c\n?\nb", "d ==b=="))
    _, cards = imported("a.md", {"a.md": text})
    assert [(card["answer"], card["due"]) for card in cards] == [("b", "2026-06-01")] * 3


def test_a_schedule_brings_its_memory_or_its_ease(tmp_path):
    fsrs = "fsrs,2026-06-01T11:00:00Z,14,14.2,4.2,2,5,0,0,2026-05-18T11:00:00Z"
    (tmp_path / "a.md").write_text(f"a:::b <!--SR:!{fsrs}!2026-06-01,14,230-->")
    [note] = read_markdown(tmp_path / "a.md").entries
    assert (note.progress[""].memory, note.progress[":reverse"].ease) == ((14.2, 4.2), 2.3)


def test_schedules_follow_the_blanks_own_numbers(imported):
    text = "==2;;a== ==1;;b==\n<!--SR:!2026-06-01,3,250!2026-07-01,3,250-->"
    _, cards = imported("a.md", {"a.md": text})
    assert [(c["answer"], c["due"]) for c in cards] == [("a", "2026-07-01"), ("b", "2026-06-01")]


def test_an_unreadable_schedule_is_listed_and_its_card_is_new(imported):
    result, [card] = imported("a.md", {"a.md": "a::b <!--SR:!soon-->"})
    assert card["due"] is None and "schedule" in result["skipped"][0]["reason"]


def test_the_plugins_settings_are_followed(imported):
    settings = {
        "flashcardTags": ["#learn"],
        "singleLineCardSeparator": ";;",
        "multilineCardEndMarker": "+++",
        "convertBoldTextToClozes": True,
        "showContextInCards": True,
    }
    text = "#learn\n\na;;b::c\n\n# Part\n\nd\n?\ne\n\nf\n+++\nIt is **g**.\n+++\n"
    _, cards = imported("v", {"v/N.md": text, SETTINGS: json.dumps({"settings": settings})})
    assert sides(cards) == [
        ("*N*\n\na", "b::c"),
        ("*N › Part*\n\nd", "e\n\nf"),
        ("*N › Part*\n\nIt is […].", "g"),
    ]


def test_cards_with_one_front_say_where_they_are_from(imported):
    _, cards = imported("v", {"v/Tin.md": "Symbol::Sn", "v/Zinc.md": "Symbol::Zn"})
    assert [card["prompt"] for card in cards] == ["*Tin*\n\nSymbol", "*Zinc*\n\nSymbol"]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("- [[a|b]] #flashcards ::c ^x", "[[a|b]]"),
        ("> a::b", "> a"),
        ("x::y\n# H\n![[p.png]] a\n?\nb", "x::y\n# H\n![[p.png]] a"),
        ("> [!note]\n> ==1;;a== ^x", "> [!note]\n> {{c1::1;;a}} ^x"),
        ("C: [a] ![](p.png)", "[a] ![](p.png)"),
    ],
)
def test_ids_are_made_from_the_same_text_as_in_every_release(imported, text, key):
    assert Ids().of(key) in imported("a.md", {"a.md": text})[1][-1]["id"]


def test_one_line_cards_among_labelled_ones(imported):
    text = "Q: a\nA: b\n\nstd::map too\n\nQ: c\nA: d\n\ne?::f\n---\ng::h\n---\nNo [label].\n"
    result, cards = imported("r.md", {"r.md": text})
    assert sides(cards) == [("a", "b\n\nstd::map too"), ("c", "d"), ("e?", "f"), ("g", "h")]
    assert [skipped["where"] for skipped in result["skipped"]] == ["line 13"]


def test_a_hashcards_folder_comes_with_its_history(imported, tmp_path):
    files = {"h/x/a.md": "Q: a ![](@/p.png)\nA: $\\R$\n\nC: é [b] [c]", "h/p.png": "picture"}
    files |= {"h/macros.tex": "\\R \\mathbb{R}\n", "h/bad.md": b"\xff"}
    (tmp_path / "h").mkdir()
    second_blank = "Clozeé b c".encode() + (5).to_bytes(8, "little") * 2
    with closing(sqlite3.connect(tmp_path / "h/hashcards.db")) as sqlite, sqlite:
        sqlite.execute(
            "CREATE TABLE cards (card_hash, last_reviewed_at, due_date, stability, difficulty)"
        )
        sqlite.execute("CREATE TABLE reviews (card_hash, reviewed_at, grade)")
        for content in (b"Basica ![](@/p.png)$\\R$", second_blank):
            row = blake3(content).hexdigest(), "2025-05-01T10:00:00.000"
            sqlite.execute("INSERT INTO cards VALUES (?, ?, '2026-06-01', 9.5, 4)", row)
            sqlite.execute("INSERT INTO reviews VALUES (?, ?, 'good')", row)
    result, cards = imported("h", files)
    assert [(card["answer"], card["due"]) for card in cards] == [
        ("$\\mathbb{R}$", "2026-06-01"),
        ("b", None),
        ("c", "2026-06-01"),
    ]
    progress = read_markdown(tmp_path / "h").entries[0].progress[""]
    assert ([rating for _, rating, _ in progress.reviews], progress.memory) == ([3], (9.5, 4))
    assert (result["reviews"], result["skipped"][0]["where"]) == (2, "bad.md")
    assert [path.read_text() for path in Path(result["path"], "data").iterdir()] == ["picture"]
