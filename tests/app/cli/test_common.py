"""How a command's result is laid out."""

import sys

import pytest

from rung.app.cli.common import print_result, warn

PROBLEM = "deck.md:7: the reference gives a well-fitted model, which cannot be compared"
PATH = "a/path/that/is/wider/than/the-terminal/deck.md:1:"


@pytest.fixture
def terminal(capsys, monkeypatch):
    def printed_by(function, *arguments):
        monkeypatch.setenv("COLUMNS", "40")
        for stream in sys.stdout, sys.stderr:
            monkeypatch.setattr(stream, "isatty", lambda: True)
        function(*arguments)
        return "".join(capsys.readouterr()).splitlines()

    return printed_by


def test_a_terminal_gets_lines_that_break_between_words(terminal):
    lines = ["deck.md:7: the reference gives a", "    well-fitted model, which cannot be"]
    lines.append("    compared")
    assert terminal(print_result, False, None, PROBLEM, "", "  a  b") == [*lines, "", "  a  b"]
    assert terminal(warn, [PROBLEM]) == lines


def test_a_long_path_stays_whole_to_be_followed(terminal):
    assert terminal(print_result, False, None, f"{PATH} no id") == [PATH, "    no id"]


def test_a_pipe_gets_each_problem_on_one_line(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    print_result(False, None, PROBLEM)
    assert capsys.readouterr().out == PROBLEM + "\n"
