"""What can be wrong in a course file, and where."""

from typing import NamedTuple


class Problem(NamedTuple):
    """Something wrong in a course, and where."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class Fault(Exception):
    """A problem at a line of the file being read."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line
        self.message = message

    def in_file(self, file: str) -> Problem:
        return Problem(file, self.line, self.message)


def duplicate_id(note: str, file: str, line: int, first_file: str, first_line: int) -> Problem:
    return Problem(file, line, f"the id #{note} is already used at {first_file}:{first_line}")
