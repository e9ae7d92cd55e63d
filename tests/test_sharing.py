import stat
import subprocess
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from rung.app.collection import fetch
from tests.support import recall, write_files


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
    assert list((home / "courses").iterdir()) == [] and not list(tmp_path.rglob("out.md"))


def test_a_link_in_a_repository_and_a_missing_one_are_refused(rung, tmp_path):
    (tmp_path / "r").mkdir()
    (tmp_path / "r/lib").symlink_to(tmp_path)
    assert "is a link" in rung("add", commit(tmp_path / "r", {"a.md": recall("a")})).err
    assert "git says" in rung("add", (tmp_path / "none").as_uri()).err


def test_a_course_cannot_send_escape_sequences(rung, tmp_path):
    bad = "\x1b]0;x\x07\x9b2J"
    deck = f"::: {{.recall #a}}\n{bad}\nAnswer: {bad}\n:::\n::: {{.{bad} #b}}\nAnswer: x\n:::\n"
    root = write_files(tmp_path / "c", {f"{bad}.md": deck, "course.toml": 'title = "\\u001b[2J"'})
    for command in (["add", root], ["cards"], ["check", root], ["try", root, "a"]):
        assert not set("".join(rung(*command)[1:])) & set("\x1b\x07\x9b")
    assert not set("".join(rung("review", "course:c", input="\ny\n")[1:])) & set("\x1b\x07\x9b")
