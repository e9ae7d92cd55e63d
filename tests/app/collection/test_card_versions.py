"""A card's version changes with what can decide a verdict, and with nothing else."""

import pytest
from msgspec.structs import replace

from rung.app.collection.card_versions import card_version
from tests.support import DOUBLE, code, only_card, predict, write_files

FILES = {
    "course.toml": 'id = "s"\ntitle = "S"\nrequires = ["numpy", "scipy"]',
    "lib/rates.py": '"""Of the data."""\nfrom base.low import BASE',
    "lib/base/low.py": "BASE = open('data/base.csv').read()",
    "lib/other.py": "A = 1",
    "lib/table.csv": "1",
    "data/base.csv": "1",
    "data/other.csv": "1",
    "data/sizes.csv": "1",
}


def changes(tmp_path, markdown, files, given=None):
    card = only_card(markdown)
    before = card_version(card, write_files(tmp_path, FILES), given)
    return card_version(card, write_files(tmp_path, files), given) != before


@pytest.mark.parametrize(
    ("script", "files", "is_a_change"),
    [
        ("import rates", {"course.toml": 'requires=["scipy", "numpy"]\nversion=2 # new'}, False),
        ("import rates", {"course.toml": 'requires = ["numpy>=2.3", "scipy"]'}, True),
        ("import rates", {"lib/other.py": "A = 2", "lib/new.py": ""}, False),
        ("import rates", {"data/other.csv": "2", "data/new.csv": ""}, False),
        ("import rates", {"lib/rates.py": ""}, True),
        ("import rates", {"lib/base/low.py": ""}, True),
        ("import rates", {"lib/table.csv": "2"}, True),
        ("import rates", {"data/base.csv": "2"}, True),
        ("import rates; __import__(name)", {"lib/other.py": "A = 2"}, True),
        ("data = 1", {"data/other.csv": "2", "course.toml": ""}, False),
        ("open('data/sizes.csv')", {"data/other.csv": "2", "lib/table.csv": "2"}, False),
        ("open(f'data/{name}.csv')", {"data/other.csv": "2"}, True),
        ("open('data/oth' + rest)", {"data/other.csv": "2"}, True),
        ("Path('data') / name", {"data/other.csv": "2"}, True),
    ],
)
def test_only_the_files_that_a_script_can_reach_count(tmp_path, script, files, is_a_change):
    assert changes(tmp_path, predict(f"{script}\nanswer = 1"), files) == is_a_change


def test_a_module_counts_for_the_code_that_imports_it(tmp_path):
    edit = {"lib/other.py": "A = 2"}
    assert changes(tmp_path, code(DOUBLE), edit, "import other")
    assert not changes(tmp_path, code(DOUBLE), edit, "import rates")
    assert not changes(tmp_path, predict("answer = 1"), edit, "other")


def test_whether_a_card_is_scheduled_is_no_change(tmp_path):
    card = only_card(predict("answer = 1"))
    assert card_version(card, tmp_path) == card_version(replace(card, review=False), tmp_path)
