"""The invisible marks around a cloze's blank, which the renderer turns into a highlight."""

MARK_START, MARK_END = "\ue000", "\ue001"


def unmarked(text: str) -> str:
    return text.replace(MARK_START, "").replace(MARK_END, "")
