"""A short fingerprint of some text or bytes."""

from hashlib import blake2b


def digest(*parts: str | bytes) -> str:
    # Git may change line endings, and that changes no lesson.
    pieces = (p.encode() if isinstance(p, str) else p.replace(b"\r\n", b"\n") for p in parts)
    return blake2b(b"\0".join(pieces), digest_size=12).hexdigest()
