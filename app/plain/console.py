"""Saying a line on standard output."""

import click

from rung.app.common.safe_text import printable


def say(text: str = "") -> None:
    click.echo(printable(text))
