"""A picture's file or bytes as opaque pixels. Whoever made it is a stranger."""

import io
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps, ImageStat

from rung.app.common.errors import RungError

MAX_BYTES = 20 * 10**6
MAX_PIXELS = 40 * 10**6
SVG_SECONDS = 5
# No terminal shows more, and whatever is done later is quicker for it.
_LONGEST_SIDE = 2400
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_DARK_PAPER, _LIGHT_PAPER = "#181818", "#ffffff"
_TOO_MANY_PIXELS = f"it has over {MAX_PIXELS // 10**6} million pixels"

# Pillow would print a warning over the screen. Our own limit is lower, and checked first.
Image.MAX_IMAGE_PIXELS = None


class File(NamedTuple):
    """A picture's file as it is at one moment, so that a cache sees when it has changed."""

    path: Path
    size: int
    changed_ns: int

    @classmethod
    def at(cls, path: Path) -> "File":
        try:
            status = path.stat()
        except OSError:
            raise RungError("it cannot be read") from None
        return cls(path, status.st_size, status.st_mtime_ns)


Source = File | bytes


class Picture(NamedTuple):
    """A picture's pixels, and how wide its author meant it to be."""

    image: Image.Image
    natural_width: float


def read_picture(source: Source) -> Picture:
    """Raises RungError with the reason if it cannot be shown."""
    picture = _picture_or_reason(source)
    if isinstance(picture, str):
        raise RungError(picture)
    return picture


@lru_cache(maxsize=8)
def _picture_or_reason(source: Source) -> Picture | str:
    """Failures are cached too, since an SVG can take seconds to fail."""
    if (source.size if isinstance(source, File) else len(source)) > MAX_BYTES:
        return f"it is over {MAX_BYTES // 10**6} MB"
    try:
        if isinstance(source, bytes):
            return _decoded(source)
        data = source.path.read_bytes()
        return _drawn(data) if source.path.suffix.lower() == ".svg" else _decoded(data)
    except RungError as error:
        return str(error)
    except Exception:
        # Pillow's decoders raise errors of many types.
        return "it is damaged, or is not a picture"


def _decoded(data: bytes) -> Picture:
    opened = Image.open(io.BytesIO(data), formats=_FORMATS)
    if opened.width * opened.height > MAX_PIXELS:
        raise RungError(_TOO_MANY_PIXELS)
    opened.draft(None, (_LONGEST_SIDE // 2, _LONGEST_SIDE // 2))
    image = ImageOps.exif_transpose(opened) or opened
    if image.mode.startswith("I"):
        # Converting 16-bit grey would clip it, and not scale it.
        image = image.point(lambda value: value * (1 / 256))
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return Picture(_on_paper(image) if image.mode == "RGBA" else image, image.width)


def _drawn(svg: bytes) -> Picture:
    """In a process of its own, since a few lines of SVG can ask for endless time or memory."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("svg.py"))]
    try:
        done = subprocess.run(command, input=svg, capture_output=True, timeout=SVG_SECONDS)
    except subprocess.TimeoutExpired:
        raise RungError(f"it takes over {SVG_SECONDS} s to draw") from None
    if done.returncode:
        raise RungError("it is not an SVG that can be drawn")
    width, _, png = done.stdout.partition(b"\n")
    picture = _decoded(png)
    return Picture(picture.image, float(width) or picture.natural_width)


def _on_paper(image: Image.Image) -> Image.Image:
    """White goes behind what is transparent, on either theme, unless all the ink is pale."""
    opacity = image.getchannel("A")
    ink = ImageStat.Stat(image.convert("L"), opacity.point(lambda value: 255 * (value > 64)))
    dark_pixels = sum(ink.h[:190])
    is_pale = dark_pixels < ink.count[0] / 200
    paper = Image.new("RGB", image.size, _DARK_PAPER if is_pale else _LIGHT_PAPER)
    paper.paste(image, mask=opacity)
    return paper
