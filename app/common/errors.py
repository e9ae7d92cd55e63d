"""The error that Rung shows to people."""


class RungError(Exception):
    """Rung could not do what was asked. The message names the cause."""
