"""An SVG element of a page, as a file that needs neither the page nor any other file."""

import re
from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import Protocol

from selectolax.lexbor import LexborNode

from rung.content.formats.css import Style, with_variables

_PROPERTIES = re.compile(
    r"(fill|stroke|font|stop|marker|text|flood|clip|paint)(-.+)?|color|opacity|display|visibility"
    r"|filter|mask|dominant-baseline|letter-spacing|vector-effect|background-color"
)
_LEFT_OUT = ("script", "style", "foreignObject", "title", "desc", "metadata")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9-]*")
_OUTSIDE_ADDRESS = re.compile(r"url\((?! ?['\"]?#)", re.IGNORECASE)
_EMBEDDED_PICTURE = re.compile(r"data:image/(png|jpe?g|gif|webp)[;,]")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")
_PIXELS = re.compile(r"(\d{1,6}(?:\.\d*)?)(?:px)?")
# In pixels. A drawing that is no larger is an icon on a button.
_ICON = 32


class Drawings(Protocol):
    """Where a page's pictures are read from, and where new ones go."""

    def read(self, source: str) -> bytes:
        """The picture that a `src` names. Empty if there is none."""

    def save(self, data: bytes, suffix: str) -> str:
        """Keep a picture, and give the `src` that names it."""

    def save_embedded(self, address: str) -> str:
        """The same for a `data:` address, which is given back if it holds no picture."""


def svg_file(
    root: LexborNode, style_of: Callable[[LexborNode], Style], inherited: Style, drawings: Drawings
) -> str:
    """With the page's styles written on each element. Empty for an icon."""

    def written(node: LexborNode, variables: Style) -> str:
        tag = node.tag or ""
        if tag == "-text":
            return escape(node.text_content or "", quote=False)
        if tag in _LEFT_OUT or not _NAME.fullmatch(tag):
            return ""
        style = style_of(node)
        if own := {name: value for name, value in style.items() if name.startswith("--")}:
            variables = {**variables, **own}
        attributes = _attributes(node, variables, drawings)
        drawn = {
            k: with_variables(v, variables) for k, v in style.items() if _PROPERTIES.fullmatch(k)
        }
        if node is root:
            # A terminal may be dark, and the drawing was made for a page.
            drawn = {"background-color": "white", **drawn}
            attributes["xmlns"] = "http://www.w3.org/2000/svg"
            for side in ("width", "height"):
                if "%" in attributes.get(side, ""):
                    del attributes[side]
        if drawn := {k: v for k, v in drawn.items() if v and not _OUTSIDE_ADDRESS.search(v)}:
            attributes["style"] = ";".join(f"{name}:{value}" for name, value in drawn.items())
        opening = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
        inside = "".join([written(child, variables) for child in node.iter(include_text=True)])
        return f"<{tag}{opening}>{inside}</{tag}>"

    return "" if _is_icon(root, style_of(root)) else _NOT_IN_XML.sub("", written(root, inherited))


def _attributes(node: LexborNode, variables: Style, drawings: Drawings) -> dict[str, str]:
    kept = {}
    for name, value in node.attributes.items():
        if not value or name in ("style", "class") or name.startswith(("on", "data-", "xmlns")):
            continue
        if name in ("href", "xlink:href"):
            if address := _inner_address(value, drawings):
                kept["href"] = address
        elif _NAME.fullmatch(name):
            value = with_variables(value, variables) if "var(" in value else value
            if not _OUTSIDE_ADDRESS.search(value):
                kept[name] = value
    return kept


def _inner_address(address: str, drawings: Drawings) -> str:
    """An address that leads nowhere outside the file, or nothing."""
    if address.startswith("#") or _EMBEDDED_PICTURE.match(address):
        return address
    kind = address.rpartition(".")[2].lower().replace("jpg", "jpeg")
    data = drawings.read(address) if kind in ("png", "jpeg", "gif", "webp") else b""
    return f"data:image/{kind};base64,{b64encode(data).decode()}" if data else ""


def _is_icon(root: LexborNode, style: Style) -> bool:
    if root.parent and root.parent.tag == "button":
        return True
    sides = [style.get(side) or root.attributes.get(side) or "" for side in ("width", "height")]
    sizes = [_PIXELS.fullmatch(side) for side in sides if side]
    return bool(sizes) and all(size and float(size[1]) <= _ICON for size in sizes)
