"""Links, images and glossary terms in a text."""

from typing import Literal, NamedTuple
from urllib.parse import unquote

REVIEW_LINK = "rung:review"
# Only these go to the system's viewer: for another type, "open" can mean "run".
VIEWER_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
PICTURE_SUFFIXES = (*VIEWER_SUFFIXES, ".svg")
SOUND_SUFFIXES = (".mp3", ".wav", ".ogg", ".oga", ".opus", ".spx", ".flac", ".m4a", ".aac")
# What `![description](file)` may name.
MEDIA_SUFFIXES = (*PICTURE_SUFFIXES, *SOUND_SUFFIXES)


class Link(NamedTuple):
    """Something in a text that can be followed."""

    kind: Literal["link", "image", "term"]
    text: str
    target: str

    @property
    def is_on_the_web(self) -> bool:
        return self.target.lower().startswith(("http://", "https://", "mailto:"))

    @property
    def is_sound(self) -> bool:
        return self.target.lower().endswith(SOUND_SUFFIXES)

    @property
    def anchor(self) -> str:
        return unquote(self.target.partition("#")[2])
