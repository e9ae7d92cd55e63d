"""What a question raises for a response that it cannot read."""

from rung.app.common.errors import RungError


class Unreadable(RungError):
    """The answer could not be understood, so it is asked for again."""
