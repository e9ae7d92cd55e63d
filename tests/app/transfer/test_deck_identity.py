"""An unrelated deck never takes another's files, id or history. The same deck keeps them."""

import shutil
from pathlib import Path

import pytest

from tests.anki_fixture import write_package
from tests.app.transfer.test_sharing import commit, zipped
from tests.interrupting import contents
from tests.support import TESTS, div, lesson, write_files
from tests.systems import needs_git

SPANISH = {"one": "uno", "two": "dos", "three": "tres", "four": "cuatro"}
FRENCH = {"one": "un", "two": "deux", "three": "trois", "four": "quatre"}
CHEMISTRY = {"H": "hydrogen", "He": "helium", "Li": "lithium", "Be": "beryllium"}
CORRECTED = SPANISH | {"four": "4", "five": "cinco"}


def markdown(cards):
    """With ids from 1, as two unrelated decks may both have."""
    numbered = enumerate(cards.items(), 1)
    return "".join(div(f".recall #{n}", front, f"Answer: {back}") for n, (front, back) in numbered)


def table(cards):
    return "".join(f"{front},{back}\n" for front, back in cards.items())


def numbered_table(cards):
    rows = (f"{n},{front},{back}\n" for n, (front, back) in enumerate(cards.items(), 1))
    return "id,front,back\n" + "".join(rows)


@pytest.fixture
def deck(rung):
    """A course's answers, and those of its cards that have a schedule."""

    def answers(course):
        cards = rung("cards", f"course:{course}", "--json").json
        return [c["answer"] for c in cards], [c["answer"] for c in cards if c["interval"]]

    return answers


@pytest.fixture
def start(rung):
    """Pass the first card of the course that a command gave."""

    def pass_first(course):
        rung("rate", rung("cards", f"course:{course}", "--json").json[0]["id"], "pass")

    return pass_first


def studied(cards):
    return list(cards.values()), list(cards.values())[:1]


def fresh(cards):
    return list(cards.values()), []


@pytest.mark.parametrize("fate", ["removed", "missing", "removed and missing", "overwritten"])
def test_an_unrelated_file_of_the_same_name_gets_an_id_of_its_own(
    rung, tmp_path, deck, start, fate
):
    first = write_files(tmp_path, {"es/notes.md": markdown(SPANISH)}) / "es/notes.md"
    rung("add", first)
    start("notes")
    if fate != "missing":
        rung("remove", "notes")
    if "missing" in fate:
        first.unlink()
    second = first if fate == "overwritten" else tmp_path / "notes.md"
    second.write_text(markdown(CHEMISTRY))
    result = rung("add", second)
    assert result.out == "Studying notes-2: 4 cards.\n" and "--as notes" in result.err
    assert deck("notes-2") == fresh(CHEMISTRY)

    rung("add", write_files(tmp_path / "back", {"notes.md": markdown(CORRECTED)}) / "notes.md")
    assert deck("notes") == studied(CORRECTED)


def test_a_course_of_lessons_alone_is_known_by_them(rung, tmp_path):
    rung("add", write_files(tmp_path / "a/notes", lesson("Text", name="verbs")))
    rung("remove", "notes")
    other = write_files(tmp_path / "b/notes", lesson("Text", name="acids"))
    assert rung("add", other, "--json").json["course"] == "notes-2"
    copy = shutil.copytree(tmp_path / "a/notes", tmp_path / "c/notes")
    assert rung("add", copy, "--json").json["course"] == "notes"


def test_as_gives_a_rewritten_course_its_history_once_the_old_one_is_gone(
    rung, tmp_path, deck, start
):
    old = write_files(tmp_path / "notes", markdown(SPANISH))
    rung("add", old)
    start("notes")
    rung("remove", "notes")
    new = write_files(tmp_path / "new/notes", markdown(CHEMISTRY))
    assert str(old) in rung("add", new, "--as", "notes").err
    shutil.rmtree(old)
    rung("add", new)
    rung("remove", "notes-2")
    rung("add", new, "--as", "notes")
    assert deck("notes") == studied(CHEMISTRY)


@pytest.mark.parametrize(
    "route", ["zip", "same zip", "same zip, folder deleted", pytest.param("git", marks=needs_git)]
)
def test_an_unrelated_shared_course_gets_an_id_of_its_own(rung, tmp_path, home, deck, start, route):
    first = zipped(tmp_path / "notes.zip", {"a.md": markdown(SPANISH)})
    rung("add", first)
    start("notes")
    rung("remove", "notes")
    if "deleted" in route:
        shutil.rmtree(home / "courses")
    files = {"a.md": markdown(CHEMISTRY)}
    (tmp_path / "other").mkdir()
    if route == "git":
        rung("add", commit(tmp_path / "other/notes", files))
    else:
        rung("add", zipped(first if "same" in route else tmp_path / "other/notes.zip", files))
    assert deck("notes-2") == fresh(CHEMISTRY)
    rung("add", zipped(tmp_path / "notes (1).zip", {"a.md": markdown(CORRECTED)}))
    assert deck("notes") == studied(CORRECTED)


def test_a_zip_downloaded_again_is_pointed_to_update(rung, tmp_path):
    rung("add", zipped(tmp_path / "notes.zip", {"a.md": markdown(SPANISH)}))
    again = zipped(tmp_path / "notes (1).zip", {"a.md": markdown(CORRECTED)})
    assert "rung update notes --from" in rung("add", again).err
    assert rung("add", again, "--as", "copy").out == "Studying copy: 5 cards.\n"


@pytest.mark.parametrize("name", ["notes.zip", "other.zip"])
def test_an_update_from_an_unrelated_zip_is_refused(rung, tmp_path, home, name):
    rung("add", zipped(tmp_path / "notes.zip", {"a.md": markdown(SPANISH)}))
    before = contents(home / "courses")
    other = zipped(tmp_path / name, {"a.md": markdown(CHEMISTRY)})
    result = rung("update", "notes", *(["--from", other] if name == "other.zip" else []))
    assert result.status == 2 and "another course" in result.err
    assert contents(home / "courses") == before


@pytest.fixture
def load(rung, tmp_path):
    """Import a file, and give the result."""

    def run(name, text, *options):
        result = rung("import", write_files(tmp_path, {name: text}) / name, "--json", *options)
        assert result.status == 0, result.err
        return result.json

    return run


@pytest.mark.parametrize(
    ("name", "write", "cards"),
    [
        ("chem/cards.csv", numbered_table, CHEMISTRY),
        ("spanish/cards.csv", numbered_table, CHEMISTRY),
        ("chem/cards.csv", table, CHEMISTRY | {"one": "hydrogen's number"}),
        ("chem/cards.csv", table, {"one": "uno"} | {"H": "hydrogen"}),
        ("french/cards.csv", table, FRENCH),
        ("spanish/cards.txt", table, CHEMISTRY),
    ],
)
def test_an_unrelated_deck_of_the_same_name_is_imported_apart(
    load, deck, start, name, write, cards
):
    root = Path(load("spanish/cards.csv", write(SPANISH))["path"])
    start("cards")
    before = contents(root)
    for _ in range(2):
        assert load(name, write(cards))["course"] == "cards-2"
    assert contents(root) == before
    assert (deck("cards"), deck("cards-2")) == (studied(SPANISH), fresh(cards))


@pytest.mark.parametrize("into", [False, True])
def test_a_deleted_folder_keeps_its_id_for_its_own_deck(load, deck, start, into):
    root = load("spanish/cards.csv", numbered_table(SPANISH))["path"]
    start("cards")
    shutil.rmtree(root)
    other = load("chem/cards.csv", numbered_table(CHEMISTRY), *(["--into", root] if into else []))
    assert deck(other["course"]) == fresh(CHEMISTRY)
    load("spanish/cards.csv", numbered_table(SPANISH))
    assert deck("cards") == studied(SPANISH)


@pytest.mark.parametrize("into", [False, True])
@pytest.mark.parametrize("name", ["v.csv", "v (1).csv", "moved/v.csv", "renamed.txt"])
def test_the_same_deck_again_keeps_its_history(load, deck, start, name, into):
    root = load("v.csv", table(SPANISH))["path"]
    start("v")
    result = load(name, table(CORRECTED), *(["--into", root] if into else []))
    assert (result["course"], result["skipped"], deck("v")) == ("v", [], studied(CORRECTED))
    rewritten = {front: back[::-1] for front, back in SPANISH.items()}
    load(name, table(rewritten))
    assert deck("v") == studied(rewritten)


def test_a_part_of_a_deck_under_another_name_removes_nothing(load, deck):
    root = load("all.csv", table(SPANISH | CHEMISTRY))["path"]
    assert load("part.csv", table(SPANISH))["course"] == "part"
    assert load("part.csv", table(SPANISH), "--into", root)["skipped"] == []
    load("part.csv", table(dict(list(SPANISH.items())[1:])), "--into", root)
    assert deck("all") == fresh(SPANISH | CHEMISTRY)


@pytest.mark.parametrize(("write", "cards"), [(table, FRENCH), (numbered_table, CHEMISTRY)])
@pytest.mark.parametrize("name", ["other.csv", "other/cards.csv"])
def test_two_decks_in_one_course_keep_their_own_cards(load, deck, start, name, write, cards):
    root = load("cards.csv", write(SPANISH))["path"]
    start("cards")
    for _ in range(2):
        assert load(name, write(cards), "--into", root)["skipped"] == []
        assert load("cards.csv", write(SPANISH))["skipped"] == []
    assert deck("cards") == ([*SPANISH.values(), *cards.values()], ["uno"])


def test_a_package_is_known_by_its_guids_whatever_its_cards_say(rung, tmp_path, deck, start):
    def load_package(name, cards, guid):
        notes = [(1, list(sides), [{}]) for sides in cards.items()]
        (tmp_path / name).parent.mkdir(exist_ok=True)
        rung("import", write_package(tmp_path / name, notes, guid=guid))

    load_package("d.apkg", SPANISH, "f]Xq2+w9K")
    start("d")
    load_package("other/d.apkg", CHEMISTRY, "Bz7&pL0aa")
    load_package("renamed.apkg", CHEMISTRY, "f]Xq2+w9K")
    assert (deck("d"), deck("d-2")) == (studied(CHEMISTRY), fresh(CHEMISTRY))


@pytest.fixture
def released(home):
    shutil.copytree(TESTS / "released/0.2.0/home", home)


@pytest.mark.parametrize("name", ["signs.csv", "signs (1).csv"])
def test_a_deck_imported_by_a_release_is_still_known(released, load, deck, name):
    assert load("other/signs.csv", table(CHEMISTRY))["course"] == "signs-2"
    assert load(name, "a*b,times\n")["skipped"] == []
    assert deck("signs") == (["times"], ["times"])


def test_a_deck_that_may_or_may_not_be_the_same_is_asked_about(rung, load, tmp_path, deck, start):
    root = load("spanish/cards.csv", table(SPANISH))["path"]
    start("cards")
    shutil.rmtree(tmp_path / "spanish")
    result = rung("import", write_files(tmp_path, {"cards.csv": table(FRENCH)}) / "cards.csv")
    assert result.status == 2 and f"--into {root}" in result.err
    assert deck("cards") == studied(SPANISH)
    load("cards.csv", table(FRENCH), "--into", root)
    assert deck("cards") == studied(FRENCH)


def test_rows_with_the_same_front_keep_their_history_in_any_order(load, deck, start):
    load("w.csv", "bank,of a river\nbank,for money\nsun,star\n")
    start("w")
    assert (
        load("w.csv", "bank,to tilt\nbank,for money\nbank,of a river\nsun,star\n")["skipped"] == []
    )
    assert deck("w") == (["of a river", "for money", "star", "to tilt"], ["of a river"])
    load("w.csv", "bank,for money\nsun,star\n")
    assert deck("w") == (["for money", "star"], [])


@pytest.mark.parametrize("damage", [b"", b'{"v.csv": {"', b"[]", b'{"v.csv": 1}', b'{"\xff": {}}'])
def test_a_damaged_record_of_an_import_loses_no_edit(load, deck, start, damage):
    root = Path(load("v.csv", table(SPANISH))["path"])
    start("v")
    [file] = root.glob("*.md")
    write_files(root, {".imported.json": damage, file.name: file.read_text().replace("dos", "2")})
    result = load("v.csv", table(SPANISH | {"five": "cinco"}))
    assert ".imported.json" in result["remarks"][-1]
    assert [skipped["where"] for skipped in result["skipped"]] == ["line 2"]
    load("v.csv", table(CORRECTED))
    assert deck("v") == studied(CORRECTED | {"two": "2"})
