"""The text within a paragraph."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.style import Style
from rich.text import Span, Text

from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable
from rung.app.render import maths
from rung.app.render.lines import Lines, literal, with_marks_styled, wrapped
from rung.app.render.palette import PLAIN, Palette, PictureSize
from rung.content.model.links import OLD_SOUND, Link

if TYPE_CHECKING:
    from markdown_it.token import Token

_EMPHASIS = {"strong_open": "bold", "em_open": "italic", "s_open": "strike"}


def inline(markdown: str, palette: Palette) -> Text:
    """Markdown with no blocks in it."""
    from rung.app.render.parser import markdown_parser  # noqa: PLC0415 (few launches need it)

    [token] = markdown_parser().parseInline(printable(markdown))
    return inline_tokens(token.children or [], palette)


def plain_text(markdown: str) -> str:
    return inline(markdown, PLAIN).plain


def inline_tokens(tokens: Sequence["Token"], palette: Palette) -> Text:
    text = Text()
    opened: list[tuple[int, Token]] = []
    for token in tokens:
        match token.type:
            case "code_inline":
                text.append(token.content, palette.code)
            case "maths":
                text.append_text(one_line_maths(token.content, token.markup, palette))
            case "softbreak":
                # Chinese and Japanese put no space where a line was wrapped.
                text.append("" if cell_len(text.plain[-1:]) == 2 else " ")
            case "hardbreak":
                text.append("\n")
            case "image":
                link = Link("image", token.content, str(token.attrs["src"]))
                text.append(_label(link, palette), _link_style(link, palette))
            case "text" if palette.draw_picture and OLD_SOUND.search(token.content):
                text.append_text(_with_old_sounds(token.content, palette))
            case "term":
                text.append(token.content, _link_style(Link("term", "", token.content), palette))
            case "badge":
                text.append_text(badge(token.content, palette))
            case _ if token.nesting == 1:
                opened.append((len(text), token))
            case _ if token.nesting == -1:
                _close(text, *opened.pop(), palette)
            case _:
                text.append(token.content)
    return with_marks_styled(text, palette.blank)


def pictures_in(text: Text) -> list[tuple[Span, Link]]:
    """Where the text has the label of a picture."""
    styled = ((span, span.style.meta) for span in text.spans if isinstance(span.style, Style))
    links = ((span, Link(*meta["link"])) for span, meta in styled if "link" in meta)
    return sorted((pair for pair in links if pair[1].is_picture), key=lambda pair: pair[0].start)


def with_pictures(text: Text, width: int, palette: Palette, size: PictureSize = "usual") -> Lines:
    """The text wrapped, with each picture on lines of its own in place of its label."""
    if not palette.draw_picture or not (pictures := pictures_in(text)):
        return wrapped(text, width)
    lines: Lines = []
    done = 0
    for span, link in pictures:
        try:
            picture = palette.draw_picture(link, width, size)
        except RungError as error:
            reason = literal(f" cannot be shown: {error}", palette.warning)
            picture = wrapped(Text.assemble(text[span.start : span.end], reason), width)
        if picture:
            # Two pictures that touched would look like one.
            gap = [Text()] if lines else []
            lines += (_words(text, done, span.start, width) or gap) + picture
            done = span.end
    return lines + _words(text, done, len(text), width)


def _words(text: Text, start: int, end: int, width: int) -> Lines:
    """A part of the text, without the space that parted it from a picture."""
    part = text.plain[start:end]
    start += len(part) - len(part.lstrip())
    return wrapped(text[start : start + len(part.strip())], width) if part.strip() else []


def _label(link: Link, palette: Palette) -> str:
    if not link.is_sound:
        return f"[image: {link.text or link.target}]"
    # The name of a sound's file is often the very word that is asked for.
    return f"[sound: {link.text}]" if link.text and not palette.draw_picture else "[sound]"


def _with_old_sounds(words: str, palette: Palette) -> Text:
    text = Text()
    for position, piece in enumerate(OLD_SOUND.split(words)):
        link = Link("image", "", piece)
        if position % 2 == 0:
            text.append(piece)
        elif link.is_sound:
            text.append(_label(link, palette), _link_style(link, palette))
        else:
            text.append(f"(sound: {piece})")
    return text


def one_line_maths(latex: str, dollars: str, palette: Palette) -> Text:
    """What cannot be drawn is shown as its source."""
    try:
        return Text(maths.inline(latex), palette.maths)
    except maths.MathsError:
        return Text(dollars + " ".join(latex.split()) + dollars, palette.code)


def _close(text: Text, start: int, opening: "Token", palette: Palette) -> None:
    if opening.type != "link_open":
        text.stylize(_EMPHASIS[opening.type], start)
        return
    link = Link("link", text.plain[start:], str(opening.attrs["href"]))
    text.stylize(_link_style(link, palette), start)
    if palette.plain and link.is_on_the_web and link.text != link.target:
        text.append(f" ({link.target})")


def _link_style(link: Link, palette: Palette) -> Style:
    """A front finds the link under a click in the style's meta."""
    colour = Style() if link.kind == "term" else Style.parse(palette.accent)
    return colour + Style(underline=True, meta={"link": tuple(link)})


def badge(label: str, palette: Palette) -> Text:
    """Says what sort of claim something is, such as synthetic or a rule of thumb."""
    label = printable(label)
    text = f"({label})" if palette.plain else f"‹{label}›".replace(" ", "\u00a0")
    return Text(text, f"italic {palette.warning}")
