"""Text from strangers, made safe for a terminal, a file name or a spreadsheet."""

import re
import sys

_TAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_FULL_WIDTH = {ord(character): ord(character) + 0xFEE0 for character in '<>:"|?*'}

# Control characters become their Unicode pictures: an escape shows as ␛ and does nothing.
_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"} | {0x7F: 0x2421}
_UNPRINTABLE = _PICTURES | dict.fromkeys([*range(0x80, 0xA0), *range(0xD800, 0xE000)], 0xFFFD)


def printable(text: str) -> str:
    return text if text.replace("\n", " ").isprintable() else text.translate(_UNPRINTABLE)


def with_unix_lines(text: str) -> str:
    # Looking for one character is many times quicker than replacing two.
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def safe_file_name(text: str) -> str:
    """The text itself if any file system would take it, or else a likeness and a hash of it."""
    if _TAME.fullmatch(text) and not _RESERVED.fullmatch(text):
        return text
    from hashlib import blake2b  # noqa: PLC0415 - keeps OpenSSL out of `rung due`

    likeness = "-".join(re.findall(r"[A-Za-z0-9]+", text))[-60:].lstrip("-") or "x"
    return f"{likeness}-{blake2b(text.encode(errors='replace'), digest_size=5).hexdigest()}"


def windows_name(name: str) -> str:
    """A file's name with lookalikes for whatever Windows forbids in one, such as "？" for "?"."""
    name = name.translate(_FULL_WIDTH)
    stem, dot, rest = name.partition(".")
    if _RESERVED.fullmatch(stem.lower()):
        name = f"{stem}_{dot}{rest}"
    return f"{name}_" if name.endswith((".", " ")) and name.strip(".") else name


def local_name(name: str) -> str:
    """What a shared course's file of this name is called on this machine."""
    return windows_name(name) if sys.platform == "win32" else name


def spreadsheet_text(text: str) -> str:
    """With a leading apostrophe where a spreadsheet would otherwise see a formula."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return "'" + text if is_formula else text
