"""A program that reads an SVG, and writes a line with its stated width and then a PNG of it."""

import base64
import re
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

import resvg_py

_SIDE = 1400
_MAX_MEMORY_BYTES = 2 * 2**30
_NAMESPACE = "{http://www.w3.org/2000/svg}"
_HARMLESS = re.compile(r"#|data:image/(png|jpe?g|gif|webp)[;,]")
_EMBEDDED_SVG = re.compile(r"data:image/svg\+xml([^,]*),(.*)", re.DOTALL)
_PIXELS = re.compile(r"(\d{1,6}(?:\.\d+)?)(?:px|pt)?")


def self_contained(svg: bytes) -> ElementTree.Element:
    """The drawing without any reference to another file. The parser reads no outside entity."""
    root = ElementTree.fromstring(svg.lstrip())
    for element in root.iter():
        # An SVG that was cut out of a web page has no namespace.
        if not element.tag.startswith("{"):
            element.tag = _NAMESPACE + element.tag
        is_picture = element.tag.endswith(("}image", "}feImage"))
        for name in [name for name in element.attrib if name.endswith("href")]:
            target = element.attrib.pop(name).strip()
            if embedded := _EMBEDDED_SVG.fullmatch(target):
                element.set(name, _self_contained_address(*embedded.groups()))
            # To a picture, "#/../x.png" is a path.
            elif _HARMLESS.match(target) and not (is_picture and target.startswith("#")):
                element.set(name, target)
    return root


def _self_contained_address(options: str, content: str) -> str:
    svg = base64.b64decode(content) if "base64" in options else unquote_to_bytes(content)
    encoded = base64.b64encode(ElementTree.tostring(self_contained(svg)))
    return f"data:image/svg+xml;base64,{encoded.decode()}"


def _fonts() -> list[str]:
    """Those that come with matplotlib, so that text is drawn on a system that has none."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return [str(Path(package.origin).parent / "mpl-data/fonts/ttf")]


def main() -> None:
    if sys.platform == "linux":
        import resource  # noqa: PLC0415 (not on Windows)

        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    root = self_contained(sys.stdin.buffer.read())
    png = resvg_py.svg_to_bytes(
        ElementTree.tostring(root, "unicode"),
        width=_SIDE,
        height=_SIDE,
        dpi=96,
        font_dirs=_fonts(),
        font_family="DejaVu Sans",
        serif_family="DejaVu Sans",
        sans_serif_family="DejaVu Sans",
        monospace_family="DejaVu Sans Mono",
    )
    stated = _PIXELS.fullmatch(root.get("width", ""))
    sys.stdout.buffer.write(f"{stated[1] if stated else 0}\n".encode() + png)


if __name__ == "__main__":
    main()
