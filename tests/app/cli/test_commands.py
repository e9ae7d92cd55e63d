import subprocess
import sys
import time
import tomllib
from datetime import date, timedelta

import pytest

from rung.app.cli.main import main
from rung.app.collection.collection import system_clock
from rung.app.sandbox.workers import Workers
from rung.scheduler.days import study_day
from tests.support import DOUBLE, TESTS, code, div, fence, predict, recall, write_files

CHOICE = div(".choice #pick", "Pick", "Choices:\n- [x] one\n- [x] two\n- [ ] three")
DECK = (
    recall("a")
    + predict("n = rng.integers(2, 99)\nanswer = 2 * n", "Double {{ n }}")
    + code(DOUBLE)
    + CHOICE
)


@pytest.fixture
def deck(tmp_path, rung):
    for course in {card["id"].partition("/")[0] for card in rung("cards", "--json").json}:
        rung("remove", course)
    return write_files(tmp_path / "my déck", DECK)


def test_a_first_run_has_cards_of_every_kind(rung):
    kinds = {card["kind"] for card in rung("cards", "tag:first-steps", "--json").json}
    assert kinds == {"recall", "cloze", "type", "choice", "predict", "code"}
    assert rung("due", "--json").json["new"] >= 12


def test_add_rate_cards_and_remove(rung, deck):
    assert rung("add", deck).out == "Studying my déck: 4 cards.\n"
    tomorrow = str(date.fromordinal(study_day(system_clock())) + timedelta(days=1))
    rated = rung("rate", "my déck/a", "pass", "--json").json
    assert rated == {"id": "my déck/a", "interval": 1, "due": tomorrow}
    assert rung("due", "--json").json.items() >= {"due": 0, "new": 3}.items()
    first, second, *_ = rung("cards", 'course:"my déck"', "--json").json
    assert first.items() >= {**rated, "prompt": "Front of a", "answer": "Back of a"}.items()
    assert (second["answer"], second["interval"], second["due"]) == (None, None, None)
    assert rung("remove", "my déck").status == 0 and rung("cards", "--json").json == []
    rung("add", deck)
    assert rung("cards", "front", "--json").json[0]["interval"] == 1


def test_a_single_file_is_a_course_and_problems_go_to_standard_error(rung, deck):
    write_files(deck, {"deck.md": recall("a") + div(".recal #b", "\x1b[2J", "Answer: x")})
    rung("add", deck / "deck.md")
    result = rung("cards", "--json")
    assert [card["id"] for card in result.json] == ["deck/a"]
    assert result.status == 0 and f"{deck}/deck.md:6: unknown kind" in result.err


def test_try_shows_and_grades_a_variant_and_records_nothing(rung, tmp_path, home):
    deck = write_files(tmp_path / "deck", DECK)
    shown = rung("try", deck, "p", "--json").json
    number, at = int(shown["prompt"].split()[1]), ["try", deck, "p", "--seed", shown["seed"]]
    right = rung(*at, "--answer", 2 * number, "--json")
    assert (right.status, right.json["correct"], right.json["seed"]) == (0, True, shown["seed"])
    assert rung(*at, "--answer", "-1").status == 1
    (tmp_path / "answer.py").write_bytes(b"\xef\xbb\xbf" + DOUBLE.replace("\n", "\r\n").encode())
    assert rung("try", deck, "c", "--file", tmp_path / "answer.py").status == 0
    assert rung("try", deck, "pick", "--answer", "two", "--answer", "one").status == 0
    assert rung("try", deck, "pick", "--answer", "two").status == 1
    assert not home.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("add nowhere", "no file or folder"),
        ("remove regresion", 'did you mean "regression"'),
        ("rate regression/residual-sun pass", "no card"),
        ("rate regression/residual-sum maybe", "maybe"),
        ("cards kind:recal", 'did you mean "recall"'),
        ("try regression nothing", "no usable card"),
        ("try regression residual-sum --answer x", "graded by the learner"),
        ("try regression odds-step --answer 1,500", "could mean"),
        ("try regression known-at-cutoff --answer x", "not one of the choices"),
        ("review course:regresion", 'did you mean "regression"'),
        ("check nowhere", "no file or folder"),
        ("", "--plain"),
    ],
)
def test_a_command_that_cannot_do_its_job_exits_2_with_the_cause(rung, arguments, cause):
    result = rung(*arguments.split())
    assert (result.status, result.out) == (2, "") and cause in result.err


@pytest.mark.parametrize("name", ["", *main.list_commands(None)])
def test_help_has_examples(rung, name):
    assert "Examples:" in rung(*name.split(), "--help").out


def test_version_and_doctor(rung):
    assert rung("--version").out.startswith("rung 0.")
    assert rung("doctor", "--json").json["confined"] is True


def test_where_code_cannot_be_confined_it_runs_only_once_trusted(rung, deck, monkeypatch):
    monkeypatch.setattr(Workers.__init__, "__defaults__", ((), None, False))
    assert rung("doctor").status == 1
    for command in (["try", deck, "p"], ["check", deck]):
        result = rung(*command)
        assert result.status == 2 and "rung trust" in result.err
    assert (
        rung("try", deck, "p", "--trust").status
        == rung("try", "regression", "odds-step").status
        == 0
    )
    rung("trust", deck)
    assert rung("try", deck, "p").status == 0
    rung("trust", deck, "--revoke")
    assert rung("try", deck, "p").status == 2


def test_plain_review_does_every_kind_in_lines(rung, deck):
    cards = [
        div(".recall #r", "Front", "Hint: A nudge", "Answer: Back"),
        div(".cloze #z", "The {{c1::gap}}"),
        div(".type #t", "Spell it", "Answer: colour"),
        predict("answer = 0.25", name="n"),
        div(".predict #o", "Prints?", fence("python shown", "print(1)\nprint(2)")),
        div(".choice #pick", "Pick", "Choices:\n- [x] one\n- [x] two"),
        code(DOUBLE),
        recall("later"),
    ]
    rung("add", write_files(deck, "".join(cards)))
    typed = [
        *(":hint", "", "y"),
        *(":undo", "", "y"),
        ":dunno",
        *("color", ":right"),
        *("1,500", "1/4"),
        *("1", "2", ":submit"),
        *("9", "2 1"),
        *("def f(x):", "    return x", ":run", ":submit", *DOUBLE.split("\n"), ":submit"),
        ":skip",
        *("gap", "y"),
    ]
    result = rung("review", "--plain", input="\n".join(typed) + "\n")
    for expected in (
        "A nudge",
        "Undid the pass",
        "Counted as right",
        "could mean",
        "Right on all 2",
    ):
        assert expected in result.out
    assert "5 of 7 new cards known" in result.out and "1 skipped" in result.out
    assert result.status == 0 and not set(result.out) & set("\x1b│─╭")
    assert rung("due", "--json").json["new"] == 0


def loaded_by(*arguments):
    script = "import sys; from rung.app.cli.main import main\n"
    script += "main(standalone_mode=False); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script, *arguments], input=b"")
    return {module.partition(".")[0] for module in output.decode().split()}


def test_launching_loads_only_what_it_needs(rung, monkeypatch):
    # A file changed within the last moment is always read again.
    monkeypatch.setattr(time, "time_ns", lambda: 2**62)
    rung("due")
    heavy = {"sqlalchemy", "alembic", "numpy", "textual", "rich", "yaml", "msgspec"}
    assert loaded_by("due") & heavy == set()
    assert loaded_by("review", "kind:recall") & {"numpy", "alembic", "sklearn"} == set()


def test_every_package_is_in_the_wheel():
    root = TESTS.parent
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        p
        for top in ("app", "content", "db", "scheduler")
        for p in (root / top).rglob("__init__.py")
    ]
    assert sorted(listed) == sorted(
        ".".join(["rung", *p.parent.relative_to(root).parts]) for p in found
    )


def test_trying_a_broken_card_gives_its_own_problem(rung, tmp_path):
    deck = "".join(div(f".cloze #z{n}", "No blank") for n in range(9)) + div(".type #t", "Q")
    error = rung("try", write_files(tmp_path / "c", deck), "t").err
    assert "deck.md:37: a type card needs" in error and "blank" not in error
