"""HTML as a browser would show it: without what its styles hide, and with no need of them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode

from rung.content.formats import css, html_frames
from rung.content.formats.css import Sheet, Style
from rung.content.formats.html_frames import Frame
from rung.content.formats.html_svg import Drawings, svg_file

# Without one of these in a style or a tag, or a sheet that matters, HTML shows as it is written.
_SIGNS = (
    *("display:", "display :", "visibility", "opacity", "white-space", "font-size:0"),
    *("font-size: 0", "transparent", "background", "rgba(", "blur(", "overflow"),
)
_TAG_SIGNS = ("<details", "<svg", "<style", " hidden", '"data:', "codemirror", "lineno")
# Code that was pasted from a notebook or a highlighter comes without the styles that made it so.
_PASTED_CODE = """.CodeMirror-code { white-space: pre; font-family: monospace }
    .CodeMirror-gutter-wrapper, .linenos, .lineno { display: none !important }"""
_NEVER_SHOWN = ("script", "style", "template", "noscript", "title", "textarea", "-comment")
_SPECIAL = ",".join([*_NEVER_SHOWN[:-1], 'details, svg, [hidden], [onclick], [src^="data:"]'])
_EMPTY = ("br", "hr", "img", "source", "input", "wbr", "col")
_KEPT_ATTRIBUTES = ("src", "alt", "href", "start", "rowspan", "colspan", "class", "id")
_INHERITED = ("visibility", "font-size", "white-space", "font-family", "color")
_INLINE = ("span", "a", "label", "small", "font", "b", "i", "u", "em", "strong", "img")
_MONOSPACE = re.compile(r"mono|courier|consolas|menlo|monaco", re.IGNORECASE)
_STYLE_ELEMENT = re.compile(r"<style\b[^<>]*>(.*?)(?:</style>|\Z)", re.DOTALL | re.IGNORECASE)
_QUOTED = re.compile(r"""['"]#?([\w-]+)['"]""")
_INDENT = re.compile(r"(?m)^[ \t]+")
# A frame is unlikely to come again if it is long, and with these its texts matter.
_LONGEST_FRAME = 4000
_NO_FRAME = re.compile(r'<(?:svg|style)|"data:', re.IGNORECASE)
# HTML's rules for nesting are quadratic.
MOST_TAGS = 20_000


class Shown(Struct, frozen=True, gc=False):
    """What a page shows, as HTML."""

    html: str
    # What it shows only after a click.
    hints: Sequence[str] = ()
    # Whether a style hid any text or picture.
    hides: bool = False


def shown(
    html: str,
    sheet: Sheet | None = None,
    *,
    classes: str = "",
    is_question: bool = False,
    drawings: Drawings | None = None,
) -> Shown:
    """`classes` are the body's. What takes a click is a hint in a question, and else is open."""
    if not (sheet and sheet.is_telling) and not _has_signs(html):
        return Shown(html)
    if len(html) > _LONGEST_FRAME or _NO_FRAME.search(html):
        return _shown(html, sheet, classes, is_question, drawings)
    frame, texts = html_frames.split(html, html_frames.LINES)
    form = _form(frame, sheet, classes, is_question)
    return Shown(form.html.format(*texts), [hint.format(*texts) for hint in form.hints], form.hides)


@lru_cache(maxsize=1024)
def _form(frame: Frame, sheet: Sheet | None, classes: str, is_question: bool) -> Shown:
    marked = _shown(html_frames.with_marks(frame), sheet, classes, is_question, None)
    form, *hints = (html_frames.as_form(text, frame) for text in (marked.html, *marked.hints))
    return Shown(form, hints, marked.hides)


def _shown(
    html: str, sheet: Sheet | None, classes: str, is_question: bool, drawings: Drawings | None
) -> Shown:
    page = f'<html><body class="{classes}"><div id="qa">{html}'
    names = css.names_in(page)
    rules = sheet.rules_for(names) if sheet else []
    is_styled = any(rule.changes_text for rule in rules)
    if not (is_styled or _has_signs(html)) or html.count("<") >= MOST_TAGS:
        return Shown(html)
    rules = css.sheet_of(_PASTED_CODE).rules_for(names) + rules
    tree = LexborHTMLParser(page)
    try:
        for text in _STYLE_ELEMENT.findall(html):
            rules += css.sheet_of(text).rules_for(names)
        writer = _Writer(tree, *css.matched_styles(tree, rules), is_question, drawings)
        return Shown(writer.page(), writer.hints, writer.hides)
    except RecursionError:
        return Shown(html)


def _has_signs(html: str) -> bool:
    if "<" not in html:
        return False
    lowered = html.lower()
    if "style" in lowered and any(map(lowered.__contains__, _SIGNS)):
        return True
    return any(map(lowered.__contains__, _TAG_SIGNS))


class _Writer:
    """Writes the visible part of one page."""

    def __init__(
        self,
        tree: LexborHTMLParser,
        matched: dict[int, list[Style]],
        changed: list[LexborNode],
        is_question: bool,
        drawings: Drawings | None,
    ) -> None:
        self._tree, self._matched = tree, matched
        self._is_question, self._drawings = is_question, drawings
        self.hints: list[str] = []
        self.hides = False
        styled = (n for n in tree.css("[style]") if _changes_text(n.attributes["style"] or ""))
        # Any other element is copied whole, which is far quicker than writing it.
        self._to_write = _with_ancestors([*changed, *styled, *tree.css(_SPECIAL)])
        # An element whose id a click names is a hint that was written by hand.
        clicks = (node.attributes["onclick"] or "" for node in tree.css("[onclick]"))
        self._clicked_ids = {name for click in clicks for name in _QUOTED.findall(click)}

    def page(self) -> str:
        # A style that hides the whole page is there for a script to undo.
        outermost = self._tree.css("html, body, #qa")[:3]
        inherited: Style = {}
        for node in outermost:
            inherited = _passed_on(self._style(node), inherited)
        inherited = {name: value for name, value in inherited.items() if name != "visibility"}
        body, frame = outermost[1:]
        # A stray </div> ends the frame early.
        rest = [node for node in body.iter(include_text=True) if node.mem_id != frame.mem_id]
        nodes = [*frame.iter(include_text=True), *rest]
        return "".join(self._node(node, inherited) for node in nodes)

    def _style(self, node: LexborNode) -> Style:
        styles = self._matched.get(node.mem_id, [])
        if own := node.attributes.get("style"):
            styles = [*styles, css.style_of(own)]
        return css.cascaded(styles) if styles else {}

    def _inside(self, node: LexborNode, inherited: Style, between: str = "") -> str:
        return between.join([self._node(part, inherited) for part in node.iter(include_text=True)])

    def _node(self, node: LexborNode, inherited: Style) -> str:
        tag = node.tag or ""
        if tag == "-text":
            return self._text(node.text_content or "", inherited)
        if tag in _NEVER_SHOWN or not node.is_element_node:
            return ""
        is_ordinary = not inherited.get("white-space", "").startswith(("pre", "break"))
        if node.mem_id not in self._to_write and is_ordinary and not css.blanks(inherited):
            return node.html or ""
        attributes, style = node.attributes, self._style(node)
        inherited = _passed_on(style, inherited)
        is_removed = css.removes(style) or ("hidden" in attributes and "display" not in style)
        if tag == "details" and "open" not in attributes and self._is_question and not is_removed:
            parts = (part for part in node.iter(include_text=True) if part.tag != "summary")
            self.hints.append("".join(self._node(part, inherited) for part in parts))
            return ""
        if is_removed and attributes.get("id") in self._clicked_ids:
            opened = f"<div>{self._inside(node, inherited)}</div>"
            if not self._is_question:
                return opened
            self.hints.append(opened)
            return ""
        if is_removed or (self._is_question and css.obscures(style)):
            self.hides = True
            return "" if is_removed else " "
        if "this.style.display" in (attributes.get("onclick") or ""):
            # The link that opens such a hint.
            return ""
        if tag in ("svg", "img") and css.blanks(inherited) and "visibility" in inherited:
            self.hides = True
            return ""
        if tag == "svg":
            return self._drawing(node, inherited)
        return self._element(node, style, inherited)

    def _element(self, node: LexborNode, style: Style, inherited: Style) -> str:
        tag, display = node.tag or "", style.get("display", "")
        attributes = {k: v for k, v in node.attributes.items() if k in _KEPT_ATTRIBUTES and v}
        if self._drawings and attributes.get("src", "").startswith("data:"):
            attributes["src"] = self._drawings.save_embedded(attributes["src"])
        keeps_spaces = inherited.get("white-space", "").startswith(("pre", "break"))
        is_code = tag == "code" or _MONOSPACE.search(inherited.get("font-family", ""))
        if tag == "pre" or (keeps_spaces and is_code and _is_listing(node)):
            tag, inherited = "pre", {**inherited, "-in-listing": "yes"}
        elif tag in ("div", "p") and display.startswith("inline"):
            tag = "span"
        if tag == "span":
            emphasis = ("font-weight", "font-style", "text-decoration")
            attributes["style"] = ";".join(f"{n}:{style[n]}" for n in emphasis if n in style)
        written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
        html = f"<{tag}{written}>"
        if tag not in _EMPTY:
            # The parts of a row stand apart, though nothing is written between them.
            between = " " if display.endswith(("flex", "grid")) else ""
            html += f"{self._inside(node, inherited, between)}</{tag}>"
        if "-in-listing" in inherited and tag != "pre" and display not in css.BLOCKS:
            return html
        if tag in _INLINE and display in css.BLOCKS:
            return f"<div>{html}</div>"
        is_apart = css.has_margin(style) or (display == "inline-block" and node.tag == "div")
        return f" {html} " if is_apart and tag == "span" else html

    def _text(self, text: str, inherited: Style) -> str:
        if css.blanks(inherited):
            self.hides = self.hides or not text.isspace()
            return " "
        text = escape(text, quote=False)
        spaces = inherited.get("white-space", "")
        if "-in-listing" in inherited or not spaces.startswith(("pre", "break")):
            return text
        if spaces != "pre-line":
            first, newline, rest = text.partition("\n")
            rest = _INDENT.sub(lambda indent: "&nbsp;" * len(indent[0].expandtabs(4)), rest)
            text = first + newline + rest
        return text.replace("\n", "<br>")

    def _drawing(self, node: LexborNode, inherited: Style) -> str:
        if not self._drawings:
            return '<img src="data:,">'
        text = svg_file(node, self._style, inherited, self._drawings)
        if not text:
            return ""
        # Not its title, which may well be the answer.
        return f'<img src="{self._drawings.save(text.encode(), ".svg")}" alt="drawing">'


@lru_cache(maxsize=4096)
def _changes_text(declarations: str) -> bool:
    return css.changes_text(css.style_of(declarations))


def _with_ancestors(nodes: list[LexborNode]) -> set[int]:
    """Their `mem_id`s."""
    found = set()
    for start in nodes:
        node: LexborNode | None = start
        while node and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found


def _passed_on(style: Style, inherited: Style) -> Style:
    """What the inside of an element inherits."""
    own = {
        name: value
        for name, value in style.items()
        if (name in _INHERITED or name.startswith("--")) and value != "inherit"
    }
    return {**inherited, **own} if own else inherited


def _is_listing(node: LexborNode) -> bool:
    """Whether an element in a typewriter font holds lines of code, and nothing else."""
    if node.css_first("img, svg, table, hr, ul, ol"):
        return False
    return "\n" in node.text().strip() or len(node.css("br, div")) > 1
