"""The pictures of image occlusion cards, with their masks drawn."""

import io
import math
import re
from collections.abc import Iterable
from functools import cache
from html import unescape

import resvg_py
from PIL import Image, ImageColor, ImageDraw, ImageFont, ImageOps
from selectolax.lexbor import LexborHTMLParser

from rung.content.formats.anki_cloze import OCCLUSION, Blank
from rung.content.formats.css import style_of
from rung.content.formats.html_svg import Drawings, svg_file
from rung.content.formats.templates import TemplateError

_PROPERTY = re.compile(r":(\w+)=((?:[^\\:]|\\.)*)", re.DOTALL)
_MOST_PIXELS = 50_000_000
# Each card has two pictures of its own, so they are kept small.
_LONGEST_SIDE = 1600
_ASKED, _OTHER, _EDGE = "#ff8e8e", "#ffeba2", "#212121"
# Anki stores an angle in these parts of a turn.
_ANGLE_STEPS = 10_000
_UNREADABLE = (OSError, ValueError, OverflowError, Image.DecompressionBombError)

_Point = tuple[float, float]
_Size = tuple[int, int]


class Masker:
    """Draws masks on a package's pictures."""

    def __init__(self, drawings: Drawings) -> None:
        self._drawings = drawings
        # The cards of one note come together, and draw on the same picture.
        self._last: tuple[str, Image.Image] | None = None

    def masked(self, source: str, blanks: Iterable[Blank], number: int, is_question: bool) -> str:
        """An <img> of one side of an image occlusion card."""
        image = self._open(source).copy()
        place = ""
        try:
            # The mask that is asked goes on last, so that no other covers it.
            for blank in sorted(blanks, key=lambda blank: number in blank.numbers):
                shape, is_asked = _Shape(blank.text, image.size), number in blank.numbers
                if shape.kind == "text":
                    shape.write_on(image)
                elif is_asked:
                    place = place or shape.place()
                    shape.draw_on(image, *((_ASKED, _EDGE) if is_question else (None, "#e00000")))
                elif shape.values.get("oi") == "1":
                    shape.draw_on(image, shape.colour(_OTHER), _EDGE)
        except (*_UNREADABLE, TypeError) as error:
            raise TemplateError(f"one of its masks cannot be drawn ({error})") from None
        return self._tag(image, f"picture, {'masked' if is_question else 'uncovered'} at {place}")

    def overlaid(self, source: str, masks: str) -> str:
        """An <img> of a picture under another, as the Image Occlusion Enhanced add-on shows it."""
        image = self._open(source).copy()
        above = self._decoded(masks, image.size).resize(image.size)
        image.paste(above, mask=above)
        return self._tag(image, "picture with masks")

    def _tag(self, image: Image.Image, description: str) -> str:
        file = io.BytesIO()
        image.save(file, "JPEG", quality=88)
        return f'<img src="{self._drawings.save(file.getvalue(), ".jpg")}" alt="{description}">'

    def _open(self, source: str) -> Image.Image:
        if not self._last or self._last[0] != source:
            image = self._decoded(source)
            page = Image.new("RGB", image.size, "white")
            page.paste(image, mask=image)
            page.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            self._last = source, page
        return self._last[1]

    def _decoded(self, source: str, size: _Size = (_LONGEST_SIDE, _LONGEST_SIDE)) -> Image.Image:
        """An SVG is drawn to fit `size`."""
        if not (data := self._drawings.read(source)):
            raise TemplateError(f"its picture {source} is not in the package")
        try:
            image = Image.open(io.BytesIO(self._drawn(data, size) if _is_svg(source) else data))
            if image.width * image.height > _MOST_PIXELS:
                raise ValueError("it is too large")
            return ImageOps.exif_transpose(image).convert("RGBA")
        except _UNREADABLE:
            raise TemplateError(f"its picture {source} is damaged or too large") from None

    def _drawn(self, svg: bytes, size: _Size) -> bytes:
        root = LexborHTMLParser(svg).css_first("svg")
        if not root:
            raise ValueError("it is no SVG")
        root.attrs["style"] = "background-color: transparent"
        text = svg_file(
            root, lambda node: style_of(node.attributes.get("style") or ""), {}, self._drawings
        )
        drawn = resvg_py.svg_to_bytes(
            svg_string=text, width=size[0], height=size[1], skip_system_fonts="<text" not in text
        )
        return bytes(drawn)


@cache
def _font_file() -> str:
    """Pillow's own font has no accents."""
    from matplotlib import get_data_path  # noqa: PLC0415 - slow to load, and labels are rare

    return f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf"


def _is_svg(source: str) -> bool:
    return source.lower().endswith(".svg")


class _Shape:
    """A mask or a label. Its measures are shares of the picture's width and height."""

    def __init__(self, text: str, size: _Size) -> None:
        text = text.removeprefix(OCCLUSION)
        self.kind = text.partition(":")[0]
        self.values = {k: re.sub(r"\\(.)", r"\1", v) for k, v in _PROPERTY.findall(text)}
        self._width, self._height = size
        self._corner = self._point("left", "top")

    def place(self) -> str:
        across, down = self._corner
        return f"{across / self._width:.0%} across and {down / self._height:.0%} down"

    def colour(self, usual: str) -> str:
        try:
            return "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(self.values.get("fill", "")))
        except ValueError:
            return usual

    def draw_on(self, image: Image.Image, fill: str | None, edge: str) -> None:
        turn = self._number("angle") / _ANGLE_STEPS * math.tau if self.kind != "polygon" else 0
        (left, top), cos, sin = self._corner, math.cos(turn), math.sin(turn)
        points = [(left + x * cos - y * sin, top + x * sin + y * cos) for x, y in self._outline()]
        draw = ImageDraw.Draw(image)
        if fill:
            draw.polygon(points, fill)
        # Thick enough to be seen in a terminal's few pixels.
        thickness = max(1, self._width // (600 if fill else 200))
        draw.line([*points, *points[:2]], edge, thickness, joint="curve")

    def write_on(self, image: Image.Image) -> None:
        size = (self._number("fs") * self._height or 40) * (self._number("scale") or 1)
        font = ImageFont.truetype(_font_file(), min(max(size, 4), self._height))
        draw, text = ImageDraw.Draw(image), unescape(self.values.get("text", ""))[:500]
        draw.rectangle(draw.textbbox(self._corner, text, font), "white")
        draw.text(self._corner, text, self.colour("black"), font)

    def _outline(self) -> list[_Point]:
        """From the shape's top left corner."""
        if self.kind == "rect":
            width, height = self._point("width", "height")
            return [(0, 0), (width, 0), (width, height), (0, height)]
        if self.kind == "ellipse":
            across, down = self._point("rx", "ry")
            turns = (step / 72 * math.tau for step in range(72))
            return [(across * (1 + math.cos(t)), down * (1 + math.sin(t))) for t in turns]
        if self.kind != "polygon":
            raise ValueError(f'it is a "{self.kind}"')
        pairs = (pair.partition(",") for pair in self.values.get("points", "").split())
        points = [self._scaled(float(x), float(y)) for x, _, y in pairs]
        left, top = min(x for x, _ in points), min(y for _, y in points)
        return [(x - left, y - top) for x, y in points]

    def _number(self, name: str) -> float:
        return float(self.values.get(name) or 0)

    def _point(self, across: str, down: str) -> _Point:
        return self._scaled(self._number(across), self._number(down))

    def _scaled(self, across: float, down: float) -> _Point:
        if not (abs(across) < 10 and abs(down) < 10):
            raise ValueError("it lies far outside the picture")
        return across * self._width, down * self._height
