import ast
import shutil
from pathlib import Path

import pytest

from rung.app.collection import fingerprints, reindex
from rung.app.collection.collection import Collection
from rung.app.collection.fingerprints import PARSER, REPLAY, source_files
from rung.db import replay
from tests.support import recall

# Not the checkout, if it is a wheel that is being tested.
INSTALLED = Path(fingerprints.__file__).parents[2]


def imported_files(path):
    """Rung's own files that this one imports, at its top or anywhere else."""
    for node in ast.walk(ast.parse(Path(path).read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("rung."):
            place = INSTALLED.joinpath(*node.module.split(".")[1:])
            for module in (place, *(place / alias.name for alias in node.names)):
                if module.with_suffix(".py").exists():
                    yield module.with_suffix(".py")


@pytest.mark.parametrize(
    ("places", "irrelevant"),
    [
        (PARSER, ("db/", "scheduler/", "app/collection/")),
        (REPLAY, ("db/", "app/common/bulk.py")),
    ],
)
def test_a_fingerprint_covers_what_its_code_imports(places, irrelevant):
    covered = {Path(path) for place in places for path in source_files(place)}
    imported = {file for path in covered for file in imported_files(path)}
    others = [file.relative_to(INSTALLED).as_posix() for file in imported - covered]
    assert imported and [name for name in others if not name.startswith(irrelevant)] == []


@pytest.fixture
def edit_source(tmp_path, monkeypatch):
    """Has the fingerprints read a copy of Rung's source, and changes a file of that."""
    for folder in ("app", "content", "db", "scheduler"):
        ignore = shutil.ignore_patterns("courses", "__pycache__")
        shutil.copytree(INSTALLED / folder, tmp_path / "source" / folder, ignore=ignore)
    monkeypatch.setattr(fingerprints, "_ROOT", str(tmp_path / "source"))

    def forget():
        fingerprints.parser_fingerprint.cache_clear()
        fingerprints.replay_fingerprint.cache_clear()

    def edit(name):
        with (tmp_path / "source" / name).open("a") as file:
            file.write("# changed\n")
        forget()

    yield edit
    forget()


@pytest.mark.parametrize(
    ("file", "redone"),
    [
        ("content/parsing/cloze.py", ["read_document"]),
        ("content/model/cards.py", ["read_document"]),
        ("scheduler/ladder.py", ["rebuild"]),
        ("app/tui/home.py", []),
    ],
)
def test_a_cache_is_made_anew_once_its_code_changes(
    study, home, edit_source, monkeypatch, file, redone
):
    study(recall("a"))
    calls = []
    for module, name in ((reindex, "read_document"), (replay, "rebuild")):

        def spy(*arguments, name=name, real=getattr(module, name)):  # noqa: B008
            calls.append(name)
            return real(*arguments)

        monkeypatch.setattr(module, name, spy)
    edit_source(file)
    for _ in range(2):
        with Collection(home) as collection:
            assert len(collection.cards()) == 1 and calls == redone
