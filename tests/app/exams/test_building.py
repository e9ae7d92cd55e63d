import base64
import json
import re

from rung.app.exams.markbook import Markbook
from tests.classroom import ROSTER
from tests.support import EXAM, recall, write_files
from tests.systems import IS_WINDOWS


def test_papers_differ_and_hold_no_secret(exam):
    assert len(list((exam.out / "papers").iterdir())) == 4
    key = Markbook(exam.out).key
    assert "numpy" in key.versions
    assert IS_WINDOWS or (exam.out / "key.json").stat().st_mode & 0o077 == 0
    for seat in key.seats:
        text = exam.paper_path(seat.student.id).read_text()
        blobs = [base64.b64decode(blob) for blob in re.findall(r'"example":"([^"]*)"', text)]
        for secret in ("SECRET", "2 * x", "rng", "card-", *(str(d.seed) for d in seat.items)):
            assert secret not in text and secret.encode() not in b"".join(blobs)
        assert list(json.loads(text)["files"]) == ["lib/given.py"]
    assert len({seat.items[0].fingerprint for seat in key.seats}) > 1


def test_no_papers_are_built_without_a_card_that_was_written_for_them(exam, tmp_path):
    write_files(exam.course, {"exam.md": EXAM["exam.md"] + recall("own")})
    assert "no draw matches #own" in exam.rung(*exam.build[:-1], tmp_path / "again").err


def test_a_failed_build_leaves_nothing(rung, tmp_path):
    broken = EXAM | {"deck.md": EXAM["deck.md"].replace("2 * n", "1 / 0"), "r.csv": ROSTER}
    course, out = write_files(tmp_path / "c", broken), tmp_path / "out"
    result = rung("exam", "build", course, "mid", "--roster", course / "r.csv", "--out", out)
    assert result.status == 2 and "ZeroDivisionError" in result.err and list(out.iterdir()) == []


def test_siblings_share_a_paper_only_where_the_draws_leave_no_choice(rung, tmp_path):
    cards = recall("a") + recall("a:reverse", "sibling=a") + recall("b") + recall("c", "sibling=b")
    roster = write_files(tmp_path, {"r.csv": "\n".join(["id", *map(str, range(40))])}) / "r.csv"

    def papers(count):
        head = f'---\nexam: e\ndraw:\n  - {{query: "kind:recall", count: {count}}}\n---\n'
        course, out = write_files(tmp_path / "c", {"e.md": head + cards}), tmp_path / str(count)
        rung("exam", "build", course, "e", "--roster", roster, "--out", out)
        return [{dealt.card for dealt in seat.items} for seat in Markbook(out).key.seats]

    assert {len(paper & {"b", "c"}) for paper in papers(2)} == {1}
    assert {len(paper) for paper in papers(4)} == {4}
