import shutil
import stat
import subprocess
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import count
from pathlib import Path

import pytest

from rung.app.collection.collection import Collection
from rung.app.transfer import fetch
from tests.interrupting import STATUS_AFTER, STOPS, contents, status_of
from tests.support import recall, write_files
from tests.systems import IS_WINDOWS, needs_git, needs_links


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def commit(repository, files):
    write_files(repository, files)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Change"]):
        subprocess.run(["git", "-C", repository, *command], check=True, capture_output=True)
    return repository.as_uri()


@needs_git
def test_a_git_course_updates_and_keeps_progress(rung, tmp_path):
    repository = tmp_path / "stats.git"
    first = {"course.toml": 'version = "1"', "a.md": recall("a") + recall("b") + recall("c")}
    assert rung("add", commit(repository, first)).out == "Studying stats: 3 cards.\n"
    rung("rate", "stats/a", "pass")
    assert rung("update").out == "stats is up to date.\n"
    deck = recall("new") + recall("b") + recall("a").replace("Front", "Fresh")
    commit(repository, {"course.toml": 'version = "2"', "a.md": deck})
    out = rung("update").out
    for expected in ("version 1 to 2", "1 card added: new", "changed: a\n", "removed: c"):
        assert expected in out
    assert [card["interval"] for card in rung("cards", "fresh", "course:stats", "--json").json] == [
        1
    ]


@needs_git
def test_a_bare_repository_is_fetched_by_its_path(rung, tmp_path):
    source = commit(tmp_path / "source", recall("a"))
    subprocess.run(["git", "clone", "-q", "--bare", source, tmp_path / "my stats.git"], check=True)
    assert rung("add", tmp_path / "my stats.git").out == "Studying my-stats: 1 card.\n"
    assert rung("update").out == "my-stats is up to date.\n"


def test_a_zip_updates_without_losing_the_learners_edits(rung, tmp_path, home):
    files = {f"é-main/{name}.md": recall(name) for name in "ab"} | {"__MACOSX/._a.md": "junk"}
    rung("add", zipped(tmp_path / "stats.zip", files))
    [root] = home.glob("courses/*/stats")
    write_files(
        root, {"a.md": recall("a") + recall("mine-a"), "b.md": recall("b") + recall("mine-b")}
    )
    newer = zipped(tmp_path / "v2.zip", {"a.md": recall("a2"), "b.md": recall("b")})
    [changes] = rung("update", "stats", "--from", newer, "--json").json
    assert "mine-a" in Path(changes["edits_kept_in"], "a.md").read_text()
    cards = rung("cards", "course:stats", "--json").json
    assert [card["id"] for card in cards] == ["stats/a2", "stats/b", "stats/mine-b"]
    newer.write_text("damaged")
    assert rung("update").status == 2 and rung("cards", "course:stats", "--json").json == cards


def card_ids(rung, course):
    return [card["id"] for card in rung("cards", f"course:{course}", "--json").json]


@pytest.mark.parametrize("stop", STOPS)
def test_an_update_stopped_at_any_step_loses_nothing(rung, tmp_path, home, stop):
    first = {"a.md": recall("a"), "b.md": recall("b"), "dropped.md": recall("d")}
    rung("add", zipped(tmp_path / "stats.zip", first))
    [root] = home.glob("courses/*/stats")
    write_files(root, {"a.md": recall("a") + recall("edit"), "own.md": recall("own")})
    with Collection(home) as collection:
        collection.set_trust(str(root))
    second = {"a.md": recall("a") + recall("a2"), "b.md": recall("b"), "more/c.md": recall("c")}
    newer = zipped(tmp_path / "v2.zip", second)
    template, before = shutil.copytree(home, tmp_path / "template"), contents(home / "courses")

    def update():
        return rung("update", "stats", "--from", newer, "--json")

    for step in count():
        shutil.rmtree(home)
        shutil.copytree(template, home)
        if (status := status_of(update, step, stop)) is None:
            break
        # A stop that comes after the commit is too late to matter.
        assert status in (0, STATUS_AFTER[stop])
        assert status <= 0 or contents(home / "courses") == before
        assert {"stats/a", "stats/b", "stats/own"} <= set(card_ids(rung, "stats"))
        with Collection(home) as collection:
            assert not (collection.is_trusted(str(root)) and "a2" in (root / "a.md").read_text())
        update()
        assert card_ids(rung, "stats") == [f"stats/{n}" for n in ("a", "a2", "b", "c", "own")]
        [edited] = root.parent.glob("your-edits-*/a.md")
        assert edited.read_text() == recall("a") + recall("edit")
    assert step > 5


def test_an_update_leaves_alone_what_it_does_not_change(rung, tmp_path, home):
    files = {f"{name}.md": recall(name) for name in "abc"}
    rung("add", zipped(tmp_path / "stats.zip", files | {"x": "file", "y/z": "in a folder"}))
    [root] = home.glob("courses/*/stats")
    (root / "b.md").unlink()
    (root / "empty").mkdir()
    zipped(tmp_path / "stats.zip", files | {"d.md": recall("d"), "x/z": "in a folder", "y": "file"})
    assert rung("update", "--json").json[0]["files"] == ["d.md", "x", "x/z", "y", "y/z"]
    assert card_ids(rung, "stats") == ["stats/a", "stats/c", "stats/d"]
    assert (root / "empty").is_dir() and (root / "y").read_text() == "file"


@pytest.mark.parametrize("damage", [b"", b'{"a.md": "0', b"[]", b'{"a.md": 1}', b'{"\xff": ""}'])
def test_a_damaged_record_of_a_fetch_loses_no_edit(rung, tmp_path, home, damage):
    files = {"a.md": recall("a"), "b.md": recall("b")}
    rung("add", zipped(tmp_path / "stats.zip", files))
    [root] = home.glob("courses/*/stats")
    edits = {"a.md": recall("a") + recall("edit"), "own.md": recall("own")}
    write_files(root, edits | {".fetched.json": damage})
    zipped(tmp_path / "stats.zip", files | {"c.md": recall("c")})
    result = rung("update", "--json")
    assert ".fetched.json" in result.err
    assert contents(Path(result.json[0]["edits_kept_in"])) == {"a.md": edits["a.md"].encode()}
    assert card_ids(rung, "stats") == ["stats/a", "stats/b", "stats/c", "stats/own"]
    assert rung("update")[1:] == ("stats is up to date.\n", "")


def test_a_zip_on_the_web(rung, tmp_path):
    zipped(tmp_path / "web.zip", {"a.md": recall("a")})
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        added, missing = rung("add", f"{address}/web.zip"), rung("add", f"{address}/none.zip")
        server.shutdown()
    assert added.out == "Studying web: 1 card.\n" and "404" in missing.err


LINK = zipfile.ZipInfo("data")
LINK.external_attr = stat.S_IFLNK << 16


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("../out.md", "outside the course"),
        ("a\\..\\..\\out.md", "outside the course"),
        ("/out.md", "outside the course"),
        ("C:/out.md", "outside the course"),
        (LINK, "is a link"),
        ("d/" * 30 + "x.md", "folders deep"),
        ("large.md", "over the limit"),
    ],
)
def test_a_hostile_zip_is_refused_and_leaves_nothing(
    rung, tmp_path, home, monkeypatch, entry, message
):
    monkeypatch.setattr(fetch, "MAX_UNPACKED_BYTES", 1000)
    files = {"a.md": recall("a"), entry: "x" * (2000 if entry == "large.md" else 1)}
    result = rung("add", zipped(tmp_path / "bad.zip", files))
    assert result.status == 2 and message in result.err
    assert not (home / "courses").exists() and not list(tmp_path.rglob("out.md"))


@needs_git
@needs_links
def test_a_link_in_a_repository_and_a_missing_one_are_refused(rung, tmp_path):
    (tmp_path / "r").mkdir()
    (tmp_path / "r/lib").symlink_to(tmp_path)
    assert "is a link" in rung("add", commit(tmp_path / "r", {"a.md": recall("a")})).err
    assert "git says" in rung("add", (tmp_path / "none").as_uri()).err


def test_a_course_cannot_send_escape_sequences(rung, tmp_path):
    bad = "\x1b]0;x\x07\x9b2J"
    deck = f"::: {{.recall #a}}\n{bad}\nAnswer: {bad}\n:::\n::: {{.{bad} #b}}\nAnswer: x\n:::\n"
    # Windows allows no control character under 32 in a name.
    name = "\x9b2J.md" if IS_WINDOWS else f"{bad}.md"
    root = write_files(tmp_path / "c", {name: deck, "course.toml": 'title = "\\u001b[2J"'})
    for command in (["add", root], ["cards"], ["check", root], ["try", root, "a"]):
        assert not set("".join(rung(*command)[1:])) & set("\x1b\x07\x9b")
    assert not set("".join(rung("review", "course:c", input="\ny\n")[1:])) & set("\x1b\x07\x9b")


@needs_git
def test_submodules_and_lfs_pointers_are_named(rung, tmp_path):
    commit(tmp_path / "outer/week2", recall("inner"))
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
    source = commit(tmp_path / "outer", {"a.md": recall("a"), "data/big.csv": pointer})
    for ran in (rung("add", source), rung("update")):
        assert ran.status == 0
        assert (
            "week2/ is a git submodule" in ran.err and "data/big.csv is only a Git LFS" in ran.err
        )


def test_names_that_differ_only_in_case_are_both_kept_or_refused(rung, tmp_path):
    (tmp_path / "probe").touch()
    ran = rung("add", zipped(tmp_path / "c.zip", {"a.md": recall("a"), "A.md": recall("b")}))
    if (tmp_path / "PROBE").exists():
        assert ran.status == 2 and "letter case" in ran.err
    else:
        assert ran.out == "Studying c: 2 cards.\n"


def test_names_that_windows_forbids_arrive_and_links_to_them_hold(rung, tmp_path, home):
    card = recall("a").replace("Front", "![A plot](why%3F.png)")
    files = {"what is it?.md": card, "why?.png": "", "aux.md": recall("b")}
    assert rung("add", zipped(tmp_path / "c.zip", files)).out == "Studying c: 2 cards.\n"
    [root] = home.glob("courses/*/c")
    assert rung("check", root).out == "2 cards, no problems.\n"
    assert rung("update").out == "c is up to date.\n"
