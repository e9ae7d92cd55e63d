"""Saying a line on standard output, and reading one that the learner types."""

import sys

import click

from rung.app.common.safe_text import printable


class Interruption(Exception):
    """The learner typed a command that is about the sitting, not the card."""

    def __init__(self, command: str) -> None:
        self.command = command


def say(text: str = "") -> None:
    click.echo(printable(text))


def read_line(prompt: str) -> str:
    try:
        line = input(prompt)
    except EOFError:
        print()
        raise Interruption(":quit") from None
    if not sys.stdin.isatty():
        print()
    if line.strip() in (":skip", ":undo", ":quit"):
        raise Interruption(line.strip())
    return line.encode(errors="replace").decode()
