"""The entries of a list that is shown to the learner: choices, steps, or the sides of pairs."""

import random
from collections.abc import Callable, Iterable, Sequence

from rung.app.questions.errors import Unreadable
from rung.app.questions.text import comparable
from rung.app.render.inline import plain_text
from rung.content.parsing.spans import code_in


def entry_text(markdown: str) -> str:
    """As plain text. Code keeps its lines and their indentation."""
    return code_in(markdown) or plain_text(markdown)


def find_entry(text: str, entries: Sequence[str], what: str) -> int:
    """The position of the first entry with this text, as written or as shown."""
    shown = list(map(entry_text, entries))
    for normal in (str.rstrip, str.strip, comparable):
        for texts in (entries, shown):
            found = [at for at, other in enumerate(texts) if normal(other) == normal(text)]
            if len({entries[at] for at in found}) == 1:
                return found[0]
    raise Unreadable(f'"{text}" is not one of the {what}: {"; ".join(shown)}.')


def scrambled(
    entries: Iterable[str], seed: int, is_ruled_out: Callable[[list[str]], bool]
) -> list[str]:
    """In any order that `is_ruled_out` lets through, and there must be one."""
    # Sorted first, or anyone who knew the seed could undo the shuffle.
    mixed, rng = sorted(entries), random.Random(seed)
    rng.shuffle(mixed)
    while is_ruled_out(mixed):
        rng.shuffle(mixed)
    return mixed
