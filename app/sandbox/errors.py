"""The ways a card can fail to reach a verdict. None of them is the learner's miss."""

from rung.app.common.errors import RungError


class CannotGrade(RungError):
    """The card cannot be asked or graded here, today."""


class ScriptFailed(CannotGrade):
    """One of the card's own scripts is at fault."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class NeedsTrust(CannotGrade):
    """Code cannot be confined on this machine, and the course has not been trusted."""


class Cancelled(CannotGrade):
    """The run was stopped from another thread."""

    def __init__(self) -> None:
        super().__init__("Stopped.")
