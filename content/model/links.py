"""Links, images and glossary terms in a text."""

from typing import Literal, NamedTuple
from urllib.parse import unquote

REVIEW_LINK = "rung:review"
# Only these go to the system's viewer: for another type, "open" can mean "run".
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


class Link(NamedTuple):
    """Something in a text that can be followed."""

    kind: Literal["link", "image", "term"]
    text: str
    target: str

    @property
    def is_on_the_web(self) -> bool:
        return self.target.lower().startswith(("http://", "https://", "mailto:"))

    @property
    def anchor(self) -> str:
        return unquote(self.target.partition("#")[2])
