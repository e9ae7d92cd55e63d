"""Quizlet's and Anki's text exports, and spreadsheets."""

import re
import shlex
import zipfile

import pytest

from tests.support import write_files
from tests.workbook_fixture import write_workbook

TREES = [("ash", "a tree"), ("box", "a shrub, slow to grow"), ("elm", "tall"), ("fir", "green")]


def sides(cards):
    return [(card["prompt"], card["answer"]) for card in cards]


@pytest.mark.parametrize("between_cards", ["\n", ";", "\n\n", "###"])
@pytest.mark.parametrize("separator", ["\t", ",", " - ", "---", "=>"])
def test_quizlets_export_is_read_or_else_the_advice_works(
    rung, imported, tmp_path, separator, between_cards
):
    files = {"q.txt": "".join(f"{a}{separator}{b}{between_cards}" for a, b in TREES)}
    first = rung("import", write_files(tmp_path, files) / "q.txt")
    advice = shlex.split(re.search(r"add: (.*)", first.err)[1]) if first.status else []
    assert sides(imported("q.txt", files, *advice)[1]) == TREES


def test_a_separator_that_fits_few_rows_is_refused(rung, imported, tmp_path):
    files = {"w.csv": "a,1\nb 2\nc 3\nd 4\n"}
    assert "--separator=comma" in rung("import", write_files(tmp_path, files) / "w.csv").err
    result, cards = imported("w.csv", files, "--separator=comma")
    assert (sides(cards), len(result["skipped"])) == ([("a", "1")], 3)


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("a\t1, 2\n3, 4\n5, 6\nb\t7\n", [("a", "1, 2<br>\n3, 4<br>\n5, 6"), ("b", "7")]),
        ("Which?\nx\ny\tx\nAnd?\nz\tz!\n", [("Which?<br>\nx<br>\ny", "x"), ("And?<br>\nz", "z!")]),
        ("Title\na\t1\n\nPart two\nb\t2\n", [("a", "1"), ("b", "2")]),
        ('"Hi" means\thello\nb\t2\n', [('"Hi" means', "hello"), ("b", "2")]),
        ('"a"\t"1\n2"\n', [("a", "1<br>\n2")]),
        ("a&nbsp;<i>b</i>\tc&nbsp;d\t\n", [("a *b*", "c d")]),
        ("<br>\ta line break\n", [("\\<br>", "a line break")]),
    ],
)
def test_lines_and_quotes_in_a_text_file(imported, text, cards):
    assert sides(imported("q.txt", {"q.txt": text})[1]) == cards


def test_an_anki_export_with_no_headers_has_html_and_tags(imported):
    text = '<b>a</b>\tone&nbsp;x\tmy::words\nb\t"<i class=""x"">two</i>"\tmy::words\n'
    _, cards = imported("a.txt", {"a.txt": text})
    assert sides(cards) == [("**a**", "one x"), ("b", "*two*")]
    assert cards[0]["tags"] == ["my::words"]
    assert imported("a.txt", {}, "--no-html")[1][0]["prompt"] == "\\<b>a</b>"


def test_comments_may_stand_among_ankis_headers(imported):
    text = "# mine\n#Separator:Tab\n# more, still\n#html:true\n#tags column:3\n<b>a</b>\t1\tt\n"
    result, [card] = imported("a.txt", {"a.txt": text})
    assert (card["prompt"], card["tags"], result["skipped"]) == ("**a**", ["t"], [])


@pytest.mark.parametrize(
    ("note_type", "switch", "kinds"),
    [
        ("Básico", "", ["recall"]),
        ("Généralités (deux sens)", "", ["recall"] * 2),
        ("Простая (с обратной карточкой)", "", ["recall"] * 2),
        ("基本 (裏表反転カード追加可能)", "", ["recall"]),
        ("Basic (optional reversed card)", "y", ["recall"] * 2),
        ("Einfach (Antwort eintippen)", "", ["type"]),
    ],
)
def test_ankis_note_types_in_any_language(imported, note_type, switch, kinds):
    _, cards = imported("a.txt", {"a.txt": f"#notetype column:1\n{note_type}\ta\tb\t{switch}\n"})
    assert ([card["kind"] for card in cards], cards[0]["answer"]) == (kinds, "b")


def test_a_card_that_answers_itself_is_listed(imported):
    result, cards = imported("w.csv", {"w.csv": "taxi,taxi\nchat,cat\n"})
    assert (len(cards), result["skipped"][0]["where"]) == (1, "line 1")


@pytest.mark.parametrize("name", ["w.xlsx", "w.ods"])
def test_each_sheet_of_a_workbook_is_read(imported, tmp_path, name):
    counted = [[None, "No.", "French", "English"]]
    counted += [[None, n, *pair] for n, pair in enumerate(TREES, 1)]
    sums = [["Sums"], [None], ["6 + 1", 7], ["1/4", 0.25], ["lone"]]
    write_workbook(tmp_path / name, {"A": counted, "Blank": [], "B": sums})
    result, cards = imported(name, {})
    assert sides(cards) == [*TREES, ("6 + 1", "7"), ("1/4", "0.25")]
    assert [s["where"] for s in result["skipped"]] == ["sheet B, row 1", "sheet B, row 5"]


def test_a_sheet_too_large_to_hold_is_refused(rung, tmp_path):
    with zipfile.ZipFile(tmp_path / "w.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/1.xml", '<c r="XFD1048576"><v>1</v></c>')
    assert "over the limit" in rung("import", tmp_path / "w.xlsx").err
