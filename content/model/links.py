"""Links, images and glossary terms in a text."""

import re
from typing import Literal, NamedTuple
from urllib.parse import unquote

REVIEW_LINK = "rung:review"
# Only these go to the system's viewer: for another type, "open" can mean "run".
VIEWER_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
PICTURE_SUFFIXES = (*VIEWER_SUFFIXES, ".svg")
SOUND_SUFFIXES = (".mp3", ".wav", ".ogg", ".oga", ".opus", ".spx", ".flac", ".m4a", ".aac")
# What `![description](file)` may name.
MEDIA_SUFFIXES = (*PICTURE_SUFFIXES, *SOUND_SUFFIXES)
# How Rung wrote a sound into an imported course, before it could play one.
OLD_SOUND = re.compile(r"\(sound: (data/[^\s()]{1,300})\)")


def may_have_media(markdown: str) -> bool:
    """A quick test, which spares most texts any more work."""
    return "![" in markdown or "(sound: " in markdown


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
        """Whether it is a sound in the course."""
        return not self.is_on_the_web and self.target.lower().endswith(SOUND_SUFFIXES)

    @property
    def is_picture(self) -> bool:
        """Whether it is a picture to show. One on the web is never fetched."""
        return self.kind == "image" and not self.is_on_the_web and not self.is_sound

    @property
    def anchor(self) -> str:
        return unquote(self.target.partition("#")[2])
