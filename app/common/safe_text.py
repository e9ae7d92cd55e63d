"""Text from strangers, made safe for a terminal, a file name or a spreadsheet."""

import re

_TAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d")

# Control characters become their Unicode pictures: an escape shows as ␛ and does nothing.
_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"} | {0x7F: 0x2421}
_UNPRINTABLE = _PICTURES | dict.fromkeys([*range(0x80, 0xA0), *range(0xD800, 0xE000)], 0xFFFD)


def printable(text: str) -> str:
    return text if text.replace("\n", " ").isprintable() else text.translate(_UNPRINTABLE)


def safe_file_name(text: str) -> str:
    """The text itself if any file system would take it, or else a likeness and a hash of it."""
    if _TAME.fullmatch(text) and not _RESERVED.fullmatch(text):
        return text
    from hashlib import blake2b  # noqa: PLC0415 - keeps OpenSSL out of `rung due`

    likeness = "-".join(re.findall(r"[A-Za-z0-9]+", text))[-60:].lstrip("-") or "x"
    return f"{likeness}-{blake2b(text.encode(errors='replace'), digest_size=5).hexdigest()}"


def spreadsheet_text(text: str) -> str:
    """With a leading apostrophe where a spreadsheet would otherwise see a formula."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return "'" + text if is_formula else text
