"""How the long lines of `rung check` are laid out."""

import sys

from rung.app.cli.check import broken_between_words

PROBLEM = "deck.md:7: the reference gives a well-fitted model, which cannot be compared"
PATH = "a/path/that/is/wider/than/the-terminal/deck.md:1:"


def lines_of(text, monkeypatch, is_terminal=True):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    return broken_between_words(text).splitlines()


def test_a_terminal_gets_lines_that_break_between_words(capsys, monkeypatch):
    lines = ["deck.md:7: the reference gives a", "    well-fitted model, which cannot be"]
    assert lines_of(PROBLEM, monkeypatch) == [*lines, "    compared"]


def test_a_long_path_stays_whole_to_be_followed(capsys, monkeypatch):
    assert lines_of(f"{PATH} no id", monkeypatch) == [PATH, "    no id"]


def test_a_pipe_gets_each_problem_on_one_line(capsys, monkeypatch):
    assert lines_of(PROBLEM, monkeypatch, is_terminal=False) == [PROBLEM]
