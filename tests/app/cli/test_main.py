"""What holds for every command."""

import subprocess
import sys
import time

import pytest

from rung.app.cli.main import main
from tests.systems import IS_LINUX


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
    assert rung("doctor", "--json").json["confined"] is IS_LINUX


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


@pytest.mark.parametrize("arguments", ["--help", "--version", "exam --help"])
def test_a_listing_loads_no_command(arguments):
    assert loaded_by(*arguments.split()) & {"sqlalchemy", "textual", "rich", "msgspec"} == set()


@pytest.mark.parametrize("command", ["class", "exam mark", "exam results", "exam print"])
def test_an_instructors_command_loads_no_database(command):
    assert loaded_by(*command.split(), "--help") & {"sqlalchemy", "textual"} == set()


def test_the_full_screen_starts_without_the_markdown_parser():
    script = "import sys, rung.app.tui.app, rung.app.tui.home.screen; print(*sys.modules)"
    assert "markdown_it" not in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_plain_mode_loads_no_textual():
    assert "textual" not in loaded_by("review", "--plain", "kind:recall")
