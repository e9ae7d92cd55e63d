"""Importing an Exercism track, its exercises and downloads of them."""

import json
from pathlib import Path

import pytest

from rung.app.common.errors import RungError
from rung.content.formats import exercism, exercism_source
from rung.content.formats.exercism import read_exercism
from rung.content.parsing.course import read_course
from rung.content.parsing.writing import read_back
from tests.support import write_files
from tests.systems import needs_links

DOUBLE = "def double(n):\n    return 2 * n\n"
EMPTY = "def double(n):\n    pass\n"
TESTS = """import unittest
from {module} import double
{imports}
class DoubleTest(unittest.TestCase):
    def test_two(self):
        self.assertEqual(double(2), 4)

    def test_three(self):
        self.assertEqual(double(3), {six})
"""
README = """# Twice Over

Welcome to Twice Over. For help, see `HELP.md`.

## Introduction

A [baker][] wants more.

## Instructions

Double it.

## Limits

None.

[baker]: https://example.org/baker

## Source

### Created by

- @someone
"""


def exercise(slug, kind="practice", more=None, imports="", six="6", **config):
    """Its files, by their paths in a track."""
    module = slug.replace("-", "_")
    solution = {"exemplar" if kind == "concept" else "example": [".meta/solved.py"]}
    names = {"solution": [f"{module}.py"], "test": [f"{module}_test.py"], **solution}
    files = {
        ".meta/config.json": json.dumps({"files": names, "blurb": "Twice.", **config}),
        ".meta/solved.py": DOUBLE,
        ".docs/instructions.md": "# Instructions\n\nDouble it.",
        f"{module}.py": EMPTY,
        f"{module}_test.py": TESTS.format(module=module, imports=imports, six=six),
        **(more or {}),
    }
    return {f"exercises/{kind}/{slug}/{name}": text for name, text in files.items()}


def download(solution, **more):
    names = {"solution": ["twice.py"], "test": ["twice_test.py"], "example": [".meta/example.py"]}
    return {
        ".exercism/config.json": json.dumps({"files": names}),
        "README.md": README,
        "HINTS.md": "# Hints\n\n## General\n\n- Multiply.",
        "twice.py": solution,
        "twice_test.py": TESTS.format(module="twice", imports="", six="6"),
        **more,
    }


def only_card(source):
    [written] = read_exercism(source).entries
    [card] = read_back(written.text)
    return card


@pytest.fixture
def track(tmp_path):
    introduction = "# Introduction\n\n## Times\n\n```python\n>>> {{ n }} * 2\n```\n\nHint: no."
    hints = "# Hints\n\n## General\n\nSee [it].\n\n## 1. Do\n\nUse `*`.\n\n[it]: https://x.org"
    lesson = {".docs/introduction.md": introduction, ".docs/hints.md": hints}
    story = {".docs/introduction.md": "Once.", ".docs/instructions.append.md": "# More\n\nExactly."}
    listings = {
        "concept": [
            {"slug": "times", "name": "Times: Two", "concepts": ["products"]},
            {"slug": "more-times", "prerequisites": ["products", "absent"]},
        ],
        "practice": [
            {"slug": "old", "status": "deprecated", "difficulty": 9},
            {"slug": "zebra", "difficulty": 4, "practices": ["products"]},
            {"slug": "apple", "difficulty": 1},
        ],
    }
    files = {
        "config.json": json.dumps({"language": "Python", "exercises": listings}),
        "LICENSE": "Share it.",
        "concepts/products/.meta/config.json": "{}",
        **exercise("times", "concept", lesson),
        **exercise("more-times", "concept", lesson),
        **exercise("old", test_runner=False),
        **exercise("zebra", more={"aid.py": "SIX = 6"}, imports="import aid", six="aid.SIX"),
        **exercise(
            "apple",
            more={"aid.py": "HALF = 3", "unused.py": DOUBLE, **story},
            imports="import aid",
            six="aid.HALF * 2",
            authors=["a_*b"],
        ),
    }
    return write_files(tmp_path / "python", files)


def test_a_track_becomes_a_course_that_passes_its_check(rung, track, tmp_path):
    root = tmp_path / "course"
    assert not rung("import", track, "--into", root, "--json").json["skipped"]
    assert rung("check", root).status == 0
    cards = {card.id: card for _, card in read_course(root).cards()}
    assert list(cards) == ["times", "more-times", "zebra", "apple", "old"]
    assert cards["zebra"].tags == ("practice", "medium", "products")
    assert cards["old"].tags == ("practice", "hard", "deprecated")
    assert "deprecated" in cards["old"].prompt and cards["old"].timeout_seconds == 120
    opening = "**Apple**: Twice.\n\nOnce.\n\n## Instructions\n\nDouble it.\n\nExactly."
    assert cards["apple"].prompt.startswith(opening) and "double(2), 4" in cards["apple"].prompt
    assert r"by a\_\*b" in cards["apple"].why
    *hints, last = cards["times"].hints
    assert hints == ["See [it](https://x.org).", "**1. Do**\n\nUse `*`."] and "test_three" in last
    assert "Hint: no" not in cards["times"].prompt
    assert 'after: ["times"]' in (root / "concepts/02-more-times.md").read_text()
    assert sorted(path.name for path in (root / "lib").iterdir()) == ["aid.py", "apple_aid.py"]
    assert (root / "LICENSE").read_text() == "Share it."


def test_importing_again_updates_the_same_course(rung, track):
    first = rung("import", track, "--json").json
    write_files(track, {"exercises/practice/zebra/.docs/instructions.md": "Double it, please."})
    assert rung("import", track, "--json").json == first
    assert "please" in Path(first["path"], "practice-001.md").read_text()


def test_one_exercise_is_read_with_its_track_or_without(track, tmp_path):
    folder = track / "exercises/practice/zebra"
    assert only_card(folder).tags == ("practice", "medium", "products")
    assert only_card(folder.rename(tmp_path / "zebra")).tags == ("practice",)


def test_files_saved_on_windows_give_the_same_course(track):
    clean = read_exercism(track)
    for path in filter(Path.is_file, track.rglob("*")):
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    saved = read_exercism(track)
    assert (saved.entries, saved.files) == (clean.entries, clean.files)


def test_no_code_is_run(tmp_path):
    mark = tmp_path / "ran"
    code = f"open({str(mark)!r}, 'w')\n"
    more = {"aid.py": code, "a.py": code + EMPTY, ".meta/solved.py": code + DOUBLE}
    only_card(write_files(tmp_path, exercise("a", more=more, imports=f"import aid\n{code}")))
    assert not mark.exists()


def test_a_refactoring_needs_shorter_functions(ask, tmp_path):
    clumsy = "def double(n):\n    total = 0\n" + "    total += n / 8\n" * 16 + "    return total\n"
    more = {"a.py": clumsy, ".docs/instructions.md": "Refactor it."}
    [written] = read_exercism(write_files(tmp_path / "track", exercise("a", more=more))).entries
    question = ask(written.text)
    assert "no function of more than 5 statements" in question.prompt
    assert not list(question.flaws(thorough=True))
    assert "double has 18 statements" in question.grade(clumsy + "# Tidy.").feedback
    assert question.grade("def double(n):\n    twice = n + n\n    return twice").correct


def test_a_download_takes_the_learners_solution_and_starts_from_its_outline(tmp_path):
    solution = f"import math\nSECRET = 2\n\ndef helper():\n    return SECRET\n\n{DOUBLE}"
    card = only_card(write_files(tmp_path / "twice", download(solution)))
    assert card.script("reference").source == solution.strip()
    assert card.script("starter").source == EMPTY.strip()
    assert card.prompt.startswith("**Twice Over**") and "## Limits" in card.prompt
    assert "A [baker](https://example.org/baker) wants" in card.prompt
    assert "HELP" not in card.prompt and "someone" not in card.prompt
    assert card.hints[0] == "- Multiply."


def test_an_outline_keeps_what_the_tests_need_in_order_to_load(tmp_path):
    solution = """from enum import Enum
import re
LIMIT = 40
class Base(Enum):
    "A base."
class Coin(Base):
    HEAD = 1
    @property
    def side(self): return re.escape(self._hidden())
    def _hidden(self): return "a"
"""
    tests = "from twice import LIMIT, Coin\ndef test_a(): assert Coin.HEAD.side"
    card = only_card(write_files(tmp_path, download(solution, **{"twice_test.py": tests})))
    starter = card.script("starter").source
    exec(starter, variables := {})
    assert variables["LIMIT"] is None and variables["Coin"].HEAD.side is None
    assert "import re" not in starter and "_hidden" not in starter


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (download(EMPTY), "twice.py is not solved yet"),
        (download("def double(:"), "twice.py is not valid Python"),
        (download("from mine import double", **{"mine.py": DOUBLE}), "solution is in mine.py"),
        (download(DOUBLE, **{"README.md": "# Mine"}), 'no "Instructions" heading'),
        ({".exercism/config.json": '{"files": {"solution": ["a.go"]}}'}, "only Python"),
        ({".exercism/config.json": '{"files": 3}'}, "not as Exercism writes it"),
        ({"config.json": '{"language": "Go"}', **exercise("a")}, "Go track, and Rung runs only"),
    ],
)
def test_what_cannot_be_imported_is_refused_with_its_reason(tmp_path, files, reason):
    with pytest.raises(RungError, match=reason):
        read_exercism(write_files(tmp_path / "source", files))


@needs_links
def test_links_and_names_that_lead_out_are_listed_and_the_rest_is_imported(track, tmp_path):
    outside = write_files(tmp_path / "outside", {"private.py": DOUBLE, **exercise("linked")})
    practice = track / "exercises/practice"
    (practice / "linked").symlink_to(outside / "exercises/practice/linked")
    (practice / "apple/aid.py").unlink()
    (practice / "apple/aid.py").symlink_to(outside / "private.py")
    config = practice / "old/.meta/config.json"
    config.write_text(config.read_text().replace(".meta/solved.py", str(outside / "private.py")))
    deck = read_exercism(track)
    assert [card.id for card in deck.entries] == ["zebra"]
    assert len(deck.skipped) == 3 and all("leads out" in each.reason for each in deck.skipped)


def test_limits(track, monkeypatch):
    (track / "exercises/practice/old/old.py").write_text("#" * (exercism_source.MAX_FILE_BYTES + 1))
    reason = "old.py is over the limit of 1 MB"
    assert read_exercism(track).skipped == [("exercises/practice/old", reason)]
    monkeypatch.setattr(exercism, "MAX_EXERCISES", 4)
    with pytest.raises(RungError, match="over the limit of 4 exercises"):
        read_exercism(track)
