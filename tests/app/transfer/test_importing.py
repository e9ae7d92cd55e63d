import csv
import shutil
import subprocess
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rung.app.collection.collection import Collection
from rung.app.common.errors import RungError
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import PLAIN
from rung.app.transfer import converting, importing
from rung.content.formats.html import from_html
from rung.content.formats.notes import from_plain
from rung.content.formats.templates import TEXT_FILTERS, Template, TemplateError
from rung.content.parsing.writing import card_text
from rung.db import event_merge
from rung.db.database import Database
from rung.scheduler.days import study_day
from tests.anki_fixture import write_package
from tests.interrupting import STOPS, contents, status_of
from tests.support import (
    DOUBLE,
    RUNG,
    caches_equal_a_replay,
    code,
    div,
    read,
    recall,
    sqlite_of,
    write_files,
)
from tests.systems import needs_posix

NOTES = [
    (
        1,
        ["<b>Hund</b> \\(x^2\\)", 'dog<img src="../a b.png">'],
        [{"due": 100, "interval": 12, "reviews": [(1, 1), (1, 3), (5, 3)]}, {"suspended": True}],
    ),
    (2, ["{{c1::One}} and&nbsp;{{c2::two::hint}}", "Extra"], [{}, {"due": 7, "interval": 400}]),
    (3, ["日本[にほん]", ""], [{}]),
    (9, ["No such", "type"], [{}]),
]


@pytest.fixture
def load(rung, tmp_path):
    """Import a file, and give the result and the course's cards."""

    def run(name, text=None, *options):
        if text is not None:
            write_files(tmp_path, {name: text})
        result = rung("import", tmp_path / name, "--json", *options)
        assert result.status == 0, result.err
        listed = rung("cards", f"course:{result.json['course']}", "--json")
        assert listed.err == ""
        return result.json, listed.json

    return run


def texts(cards):
    return [(card["prompt"], card["answer"]) for card in cards]


@pytest.mark.parametrize("layout", ["anki2", "anki21", "anki21b"])
def test_an_anki_package_comes_with_its_history(load, rung, tmp_path, layout):
    write_package(tmp_path / "d.apkg", NOTES, layout, media=["../a b.png"])
    result, cards = load("d.apkg")
    assert (result["cards"], result["reviews"]) == (5, 3)
    assert result["skipped"] == [{"where": "note 4", "reason": "its note type is missing"}]
    word, reverse, first, second, spoken = cards
    assert (word["prompt"], word["tags"]) == ("**Hund** $x^2$", ["a::b"])
    assert (word["due"], word["interval"], second["interval"]) == ("2026-04-11", 12, 400)
    assert (reverse["id"], reverse["suspended"], reverse["due"]) == (
        word["id"] + ":reverse",
        True,
        None,
    )
    assert texts([first, second, spoken]) == [
        ("[…] and two", "One"),
        ("One and [hint]", "two"),
        ("Say 日本(にほん)!", "にほん"),
    ]
    assert rung("check", result["path"]).status == 0
    assert [path.read_bytes() for path in Path(result["path"], "data").iterdir()] == [b"picture"]
    rung("rate", word["id"], "miss")
    assert load("d.apkg")[1][0]["interval"] == 2
    assert sum(rung("stats", "--json").json["answers_by_day"].values()) == 4


@pytest.mark.parametrize("most_cards_to_mend", [1, 5000])
@pytest.mark.parametrize("scheduler", ["ladder", "fsrs"])
def test_importing_more_history_keeps_the_caches_true(
    load, rung, home, tmp_path, monkeypatch, scheduler, most_cards_to_mend
):
    monkeypatch.setattr(event_merge, "_MOST_CARDS_TO_MEND", most_cards_to_mend)
    monkeypatch.setattr(converting, "NOTES_IN_A_FILE", 2)
    for size in (3, 6, 6):
        reviews = [(day * day, 3 if day % 4 else 1) for day in range(size)]
        card = {"due": 90 + size, "interval": 20, "reviews": reviews}
        write_package(tmp_path / "d.apkg", [(1, [f"q{n}", "a"], [card]) for n in range(size)])
        rung("rate", load("d.apkg")[1][0]["id"], "miss")
        with Collection(home) as collection:
            assert caches_equal_a_replay(collection)
        rung("scheduler", "d", scheduler)
    assert sum(rung("stats", "--json").json["answers_by_day"].values()) == 6 * 6 + 3


@pytest.mark.parametrize("zone", ["Asia/Kathmandu", "Australia/Lord_Howe", "America/New_York"])
@needs_posix
def test_each_imported_review_falls_on_its_local_study_day(home, tmp_path, monkeypatch, zone):
    write_files(home, {"settings.toml": 'day_start = "02:10"'})
    # Every 50 minutes for a year, through the changes of the clocks.
    reviews = [(n * 50 / 1440, 3) for n in range(10_600)]
    package = write_package(tmp_path / "d.apkg", [(1, ["q", "a"], [{"reviews": reviews}])])
    monkeypatch.setenv("TZ", zone)
    subprocess.run([*RUNG, "import", package], check=True, capture_output=True)
    with Collection(home) as collection:
        days = dict(sqlite_of(collection).execute("SELECT time_ms, day FROM events WHERE kind = 1"))
    start = timedelta(hours=2, minutes=10)
    local = {ms: datetime.fromtimestamp(ms // 1000, ZoneInfo(zone)) for ms in days}
    assert len(days) == 10_600 and days == {ms: study_day(t, start) for ms, t in local.items()}


def test_long_gaps_bring_the_ladders_load_and_an_offer_of_fsrs(load, rung, tmp_path, home):
    write_files(home, {"settings.toml": '[scheduler]\nd = "ladder"'})
    write_package(
        tmp_path / "d.apkg",
        [(1, [f"q{n}", "a"], [{"due": 900, "interval": 300}]) for n in range(60)],
    )
    [advice] = load("d.apkg")[0]["remarks"]
    assert "2.0 reviews a day instead of 0.2" in advice and "rung scheduler d fsrs" in advice
    rung("scheduler", "d", "fsrs")
    assert load("d.apkg")[1][0]["interval"] == 300


def test_the_offer_of_fsrs_compares_no_loads_that_look_the_same(load, tmp_path, home):
    write_files(home, {"settings.toml": '[scheduler]\nd = "ladder"'})
    write_package(tmp_path / "d.apkg", [(1, ["q", "a"], [{"due": 900, "interval": 300}])])
    [advice] = load("d.apkg")[0]["remarks"]
    assert "stops at 30 days. To keep long gaps" in advice


@pytest.mark.parametrize(
    "text",
    [
        'uno,one\nuno,"a, b"\n',
        "\ufeffFront;Back\r\nuno;one\r\n;\r\n\r\nuno;a, b",
        "My words\n\nquestion\tanswer\nuno\tone\t\t\nlonely\nuno\ta, b\n",
        'Back,Front\none,uno\n"a, b",uno',
        "#separator:Pipe\n#html:true\n#guid column:1\nx|uno|one\ny|uno|a,&nbsp;b\n",
    ],
)
def test_a_table_as_people_save_it(load, text):
    assert texts(load("w.csv", text)[1]) == [("uno", "one"), ("uno", "a, b")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_line_ends_change_neither_the_cards_nor_the_lines_that_are_named(load, line_end):
    table = '\ufeff#separator:tab\n# mine\n#html:false\nuno\t"one\n1"\nlonely\ndos\ttwo'
    result, cards = load("w.txt", table.replace("\n", line_end).encode())
    assert texts(cards) == [("uno", "one<br>\n1"), ("dos", "two")]
    assert [skipped["where"] for skipped in result["skipped"]] == ["line 6"]


def test_no_column_is_dropped_unless_asked_and_skipped_rows_are_listed(load):
    table = 'word,reading,meaning,tags\n青,あお,"blue\ngreen",n5 colour\n,x,y,\n'
    result, [card] = load("w.csv", table)
    assert card["answer"] == "*reading* · あお\n\n*meaning* · blue<br>\ngreen"
    assert card["tags"] == ["n5", "colour"] and result["skipped"][0]["where"] == "line 4"
    assert texts(load("v.csv", table, "--front", "Reading", "--back", 1)[1]) == [("あお", "青")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("w.csv", "a,b;c\nd,e;f", "--separator"),
        ("w.csv", 'a,b\nc,"d\ne,f', "line 2"),
        ("w.csv", "é,a".encode("latin-1"), "not UTF-8"),
        ("w.csv", "only\none column", "no rows with a front"),
        ("w.apkg", "not a zip", "as an Anki package"),
        ("w.md", "Just prose.", "is empty"),
        ("w.md", recall("a"), "rung add"),
        ("w.xlsx", "", "as a spreadsheet"),
        ("w.pdf", "", "Rung imports"),
    ],
)
def test_a_doubtful_file_names_the_cause_and_leaves_nothing(
    rung, tmp_path, home, name, text, cause
):
    result = rung("import", write_files(tmp_path, {name: text}) / name)
    assert result.status == 2 and cause in result.err and not (home / "imported").exists()


def test_importing_again_updates_and_respects_edits(load, rung):
    result, before = load("w.csv", "a,1\nb,2\nc,3\nd,4\n")
    rung("rate", before[0]["id"], "pass")
    [deck] = Path(result["path"]).glob("*.md")
    deck.write_text(deck.read_text().replace(": 2", ": mine").replace(": 3", ": mine too"))
    result, after = load("w.csv", "new,0\na,one\nb,two\nc,3\n")
    assert texts(after) == [("a", "one"), ("b", "mine"), ("c", "mine too"), ("new", "0")]
    assert after[0]["interval"] == 1
    assert [
        "yours is kept" in s["reason"] or "removed" in s["reason"] for s in result["skipped"]
    ] == [True] * 2


def test_ids_come_from_the_source_and_never_change(load, tmp_path):
    """Importing again finds a card by its id, so a new one would part it from its history."""
    write_package(tmp_path / "d.apkg", NOTES[2:3])
    decks = [load("d.apkg"), load("w.csv", "*a*,b"), load("h.md", "Q: a\nA: b")]
    assert [cards[0]["id"] for _, cards in decks] == [
        "d/7ea74973a881",
        "w/f739986f53cd",
        "h/433911c6eb0d",
    ]


def test_a_failure_at_the_last_step_takes_everything_back(load, rung, tmp_path, monkeypatch):
    write_package(tmp_path / "d.apkg", NOTES[2:3])
    result, before = load("d.apkg")

    def files():
        return {
            path: path.read_bytes() for path in Path(result["path"]).rglob("*") if path.is_file()
        }

    def fail(*arguments):
        raise RungError("The disk is full.")

    written = files()
    write_package(tmp_path / "d.apkg", [(3, ["changed", ""], [{}]), *NOTES], media=["x.png"])
    monkeypatch.setattr(importing, "remember_origin", fail)
    assert rung("import", tmp_path / "d.apkg").status == 2
    assert files() == written and rung("cards", "course:d", "--json").json == before
    assert rung("stats", "--json").json["answers_by_day"] == {}


@pytest.mark.parametrize("committed", [False, True])
def test_ctrl_c_leaves_all_of_an_import_or_none(rung, tmp_path, home, monkeypatch, committed):
    writing = Database.writing

    @contextmanager
    def interrupted(database):
        is_outermost = not database._driver.in_transaction
        with writing(database):
            yield
            if (ending := is_outermost and (home / "imported").exists()) and not committed:
                raise KeyboardInterrupt
        if ending:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Database, "writing", interrupted)
        result = rung("import", write_files(tmp_path, {"w.csv": "a,b"}) / "w.csv")
    assert result.status == (0 if committed else 130)
    assert ("nothing was imported" in result.err) == (not committed)
    assert (
        len(rung("cards", "course:w", "--json").json) == committed == (home / "imported").exists()
    )


def test_a_text_export_brings_its_pictures_and_lists_those_that_are_missing(load, tmp_path):
    write_files(tmp_path, {"my cat.PNG": "cat", "collection.media/dog.jpg": "dog", "no.png": ""})
    names = ("my%20cat.PNG", "dog.jpg", "fox.png", "https://a.b/c.png")
    result, _ = load("w.txt", "#html:true\n" + "".join(f"<img src={n}>\tx\n" for n in names))
    assert {path.read_text() for path in Path(result["path"], "data").iterdir()} == {"cat", "dog"}
    assert "1 picture could not be found, such as data/fox.png" in result["remarks"][0]


def test_a_picture_follows_its_source_unless_it_was_edited(load, rung, tmp_path):
    deck = "#html:true\n<img src=a.png>\tx\n<img src=b.png>\ty\n"
    write_files(tmp_path, {"a.png": "a", "b.png": "b"})
    root = Path(load("w.txt", deck)[0]["path"])
    write_files(root, {"data/b.png": "touched up"})
    write_files(tmp_path, {"a.png": "new a", "b.png": "new b"})
    assert [skipped["where"] for skipped in load("w.txt")[0]["skipped"]] == ["data/b.png"]
    assert contents(root / "data") == {"a.png": b"new a", "b.png": b"touched up"}
    other = write_files(tmp_path / "other", {"v.txt": deck.replace("\t", "?\t"), "a.png": "cat"})
    assert "a different data/a.png" in rung("import", other / "v.txt", "--into", root).err


@pytest.mark.parametrize("stop", STOPS)
@pytest.mark.parametrize("is_first", [True, False])
def test_an_import_stopped_at_any_step_can_be_run_again(load, rung, tmp_path, home, stop, is_first):
    rung("due")
    if not is_first:
        load("w.csv", "a,1\nb,2\nc,3\n")
    write_files(tmp_path, {"w.csv": "a,one\nb,2\nd,4\n"})
    template, before = shutil.copytree(home, tmp_path / "template"), contents(home / "imported")
    for step in count():
        shutil.rmtree(home)
        shutil.copytree(template, home)
        status = status_of(lambda: rung("import", tmp_path / "w.csv"), step, stop)
        if status is None:
            break
        assert status <= 0 or contents(home / "imported") == before
        result, cards = load("w.csv")
        assert (result["course"], texts(cards)) == ("w", [("a", "one"), ("b", "2"), ("d", "4")])
    assert step > 5


def test_question_and_cloze_markdown(load):
    text = "Notes\nQ: One?\nA: 1\n```\nQ: code\n```\n---\nprose\n"
    text += "C: `a[0]` is [first], [a link](x) [$[0,1]$]\nQ: Unanswered"
    result, cards = load("h.md", text)
    assert [card["answer"] for card in cards] == ["1\n```\nQ: code\n```", "first", "$[0,1]$"]
    assert [skipped["where"] for skipped in result["skipped"]] == ["line 1", "line 8", "line 10"]


def test_obsidian_markdown(load):
    text = """#flashcards/bio
a::b
<!--SR:!2026-05-01,13,250-->
c:::d <!--SR:!2000-01-01,1,250!2026-06-01,4,270-->

Use `std::vector` and `a == b == c`.

Two
lines
??
Back

The ==x== and ==y==
"""
    _, cards = load("o.md", text)
    assert [c["answer"] for c in cards] == ["b", "d", "c", "Back", "Two<br>\nlines", "x", "y"]
    assert [(c["due"], c["interval"]) for c in cards[:3]] == [
        ("2026-05-01", 14),
        (None, None),
        ("2026-06-01", 3),
    ]
    assert cards[0]["tags"] == ["bio"]


PIECES = [
    ":::",
    "::: {.recall #x}",
    "Answer: a",
    "Hints: b",
    "```python reference",
    "```",
    "<!--",
    "-->",
]
PIECES += [*"#>-+*_$`~|\\[]()!&<=:", "1.", "---", "\n", "\n\n", " ", "word", "&amp;", "<b>"]
fields = st.lists(st.sampled_from(PIECES), max_size=12).map("".join).filter(str.strip)


@given(fields, fields)
@example("word\n=", "- - -")
def test_any_plain_text_is_one_card_that_shows_as_itself(front, back):
    document = read(card_text("id", from_plain(front), from_plain(back))[0])
    [card] = document.cards
    assert document.problems == []
    for markdown, text in ((card.prompt, front), (card.answer, back)):
        shown = "".join(line.plain for line in render_markdown(markdown, 500, PLAIN))
        assert "".join(shown.split()) == "".join(text.split())


TAGS = [
    "{{",
    "}}",
    "{{#A}}",
    "{{/A}}",
    "{{^B}}",
    "{{/B}}",
    "{{A}}",
    "{{type:A}}",
    "<pre>",
    "\\(",
    "\\)",
    "<br>",
]
templates = st.lists(st.sampled_from(TAGS + PIECES), max_size=10).map("".join)


@given(templates, templates, templates)
@example("<b>" * 2000, "<pre><![{{", "")
def test_any_template_gives_a_card_or_a_reason(front, back, value):
    try:
        sides = (Template(side).render({"A": value}, TEXT_FILTERS) for side in (front, back))
        text, _ = card_text("id", *map(from_html, sides))
    except (TemplateError, RungError) as error:
        assert str(error)
    else:
        assert [card.id for card in read(text + recall("next")).cards] == ["id", "next"]


def test_an_export_imports_again_with_the_same_count_and_holds_the_whole_log(load, rung, tmp_path):
    deck = recall("a", "reverse=true") + div(".recall #f", "=1+1", 'Answer: $x$\n\n"two"\tparts')
    deck += div(".cloze #z", "{{c1::$e^{x}$}} {{c2::a\\::b}}") + code(DOUBLE)
    rung("add", write_files(tmp_path / "c", deck))
    rung("review", "course:c", "kind:recall", input="=cmd()\ny\n")
    assert rung("export", tmp_path / "out", "course:c", "--json").json == {"cards": 6, "events": 1}
    assert '"=' not in (tmp_path / "out/cards.txt").read_text()
    assert load("out/cards.txt")[0]["cards"] == 6
    with open(tmp_path / "out/log.csv", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["card"], row["kind"], row["given"]) == ("c/a", "answer", "'=cmd()")
    assert "--force" in rung("export", tmp_path / "out").err
