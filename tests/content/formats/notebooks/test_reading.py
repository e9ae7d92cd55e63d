"""Folders of notebooks, the files beside them, and files that are not notebooks."""

import pytest

from rung.app.common.errors import RungError
from rung.content.formats.notebooks.ipynb import MAX_CELLS, MAX_NOTEBOOK_BYTES
from rung.content.formats.notebooks.reading import read_notebooks
from tests.content.formats.notebooks.making import (
    answer,
    cards_of,
    checks,
    code,
    imported,
    reasons,
    save,
    text,
)
from tests.support import write_files
from tests.systems import needs_links


def assignment(folder, number):
    files = {
        "n.txt": str(number),
        "unused.txt": "",
        "tools.py": f"def load(): return int(open('n.txt').read()) * {number}",
    }
    write_files(folder, files)
    cells = code("import tools"), text("Set `y` from `n.txt`."), answer("y = tools.load()")
    save(folder / "task.ipynb", *cells, checks(f"assert y == {number**2}"))


def test_a_folder_is_one_course_with_the_files_that_it_uses(tmp_path, rung):
    source, course = tmp_path / "class", tmp_path / "course"
    for folder, number in ("source/a", 2), ("source/b", 3), ("release/a", 4), (".old", 5):
        assignment(source / folder, number)
    (source / "broken.ipynb").write_text("<<<<<<< HEAD")
    report = rung("import", source, "--into", course, "--json").json
    assert report["cards"] == 2 and [s["where"] for s in report["skipped"]] == ["broken.ipynb"]
    assert "Any points" in report["remarks"][0]
    copied = {path.relative_to(course).as_posix() for path in course.glob("*/**/*.*")}
    assert copied == {
        *("data/source/a/n.txt", "data/source/b/n.txt"),
        *("lib/tools.py", "lib/tools_.py", "lib/notebook_tests.py"),
    }
    assert "`data/source/b/n.txt`" in next(course.glob("source-b*")).read_text()
    assert rung("check", course).status == 0


def test_ids_survive_new_cells_and_new_wording(tmp_path):
    before = cards_of(imported(tmp_path, text("Set y."), answer("y = 1")))
    cells = text("Set x."), answer("x = 1", "new"), text("Now set y."), answer("y = 2")
    assert set(cards_of(imported(tmp_path, *cells))) == {*before, "week-new"}


def test_paths_that_are_put_together(tmp_path):
    names = [
        "years/2001.csv",
        "years/notes.txt",
        "more/a.csv",
        "more/b.csv",
        "data/c.csv",
        "out.txt",
    ]
    write_files(tmp_path, dict.fromkeys(names, ""))
    source = """
        open(f"years/{year}.csv"), open(os.path.join("more", "a.csv")), open("./data/c.csv")
        open("out.txt", "w"), {"more": 1}
    """
    deck = imported(tmp_path, code(source))
    assert set(deck.files) == {"week.md", "data/years/2001.csv", "data/more/a.csv", "data/c.csv"}
    assert b'open("out.txt", "w"), {"more": 1}' in deck.files["week.md"]


@needs_links
def test_nothing_comes_from_outside_the_folder_or_from_a_hidden_file(tmp_path):
    write_files(tmp_path, {"private.txt": "", "private.png": "", "tools.py": "", "in/.env": ""})
    for name in ("private.txt", "private.png", "tools.py"):
        (tmp_path / "in" / name).symlink_to(tmp_path / name)
    (tmp_path / "in/linked.ipynb").symlink_to(save(tmp_path / "other.ipynb", text("Other")))
    names = ("private.txt", "../private.txt", str(tmp_path / "private.txt"), ".env")
    cells = [code(f"open({name!r})") for name in names]
    save(tmp_path / "in/week.ipynb", text("![](private.png)"), code("import tools"), *cells)
    deck = read_notebooks(tmp_path / "in")
    assert set(deck.files) == {"week.md"} and len(deck.skipped) == 6


def test_no_code_is_run_and_known_libraries_are_required(tmp_path):
    ran = tmp_path / "ran"
    write_files(tmp_path, {"tools.py": f"import skimage\nopen({str(ran)!r}, 'w')"})
    deck = imported(tmp_path, code("import tools, seaborn, numpy, os"), code("import torch\n!ls"))
    assert deck.requires == ("scikit-image", "seaborn") and not ran.exists()


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    clean = imported(tmp_path, text("# A\n\nb"), code("x = 1\nx")).files
    path = tmp_path / "week.ipynb"
    saved = path.read_bytes().replace(b"\\n", b"\\r\\n").replace(b"\n", b"\r\n")
    path.write_bytes(b"\xef\xbb\xbf" + saved)
    assert read_notebooks(path).files == clean


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not JSON"),
        (b'{"cells": "\xe9"}', "not UTF-8"),
        (b"[1]", "not laid out as"),
        (b'{"cells": [{"cell_type": "code", "source": 1}]}', "not laid out as"),
        (b'{"cells": [{"cell_type": "Code"}]}', "unknown type 'Code'"),
        (b'{"cells": []}', "it is empty"),
        (b'{"cells": [%s0]}' % (b"0," * MAX_CELLS), "limit of 2,000 cells"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, data, message):
    (tmp_path / "bad.ipynb").write_bytes(data)
    with pytest.raises(RungError, match=f"bad.ipynb: .*{message}"):
        read_notebooks(tmp_path / "bad.ipynb")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.ipynb").open("wb") as file:
        file.truncate(MAX_NOTEBOOK_BYTES + 1)
    assert "over the limit of 50 MB" in reasons(read_notebooks(tmp_path))


def test_too_much_data_is_refused_unread(tmp_path):
    (tmp_path / "parts").mkdir()
    for number in range(11):
        with (tmp_path / f"parts/{number}.bin").open("wb") as file:
            file.truncate(50 * 2**20)
    with pytest.raises(RungError, match="over 500 MB"):
        imported(tmp_path, code('glob("parts/*.bin")'))
