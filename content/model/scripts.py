"""A script: a code fence with a role, in a card or a lesson."""

from msgspec import Struct
from msgspec.structs import replace

DEFAULT_TIMEOUT_SECONDS = 10.0


class Script(Struct, frozen=True, omit_defaults=True):
    """Code that a card or a lesson runs or shows."""

    role: str
    language: str
    source: str
    # The line of the opening fence, so line n of the source is line + n of the file.
    line: int
    message: str = ""
    # For a figure: its rows, and whether it waits until the card is answered.
    height: int = 0
    after: bool = False

    def wherever(self) -> "Script":
        return replace(self, line=0)
