"""Reading what the learner types, a line at a time."""

import sys


class Interruption(Exception):
    """The learner typed a command that is about the sitting, not the card."""

    def __init__(self, command: str) -> None:
        self.command = command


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
