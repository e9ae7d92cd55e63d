"""The order in which a card's choices are shown."""

import random
import re
from collections.abc import Sequence

from rung.content.model.cards import Choice

# "All of the above", "None of these", "Both" and the like speak of the choices before them.
_ABOUT_THE_OTHERS = re.compile(
    r"""\W*(all|none|both|neither|either|any|some|each|more\ than\ one|no)
    (\ (of\ )?(the\ (above|others?|preceding|previous)|these|those|them|above)
       (\ (answers?|choices?|options?|statements?))?(\ (is|are)\ \w+)?
    )?\W*""",
    re.IGNORECASE | re.VERBOSE,
)
_ALONE_IS_AN_ANSWER = ("all", "none", "any", "some", "each", "no")


def shuffled(choices: Sequence[Choice], seed: int) -> list[Choice]:
    """Those that speak of the others stay last, in the order written."""
    last = [choice for choice in choices if _is_about_the_others(choice.text)]
    mixed = random.Random(seed).sample(choices, len(choices))
    return [choice for choice in mixed if choice not in last] + last


def _is_about_the_others(text: str) -> bool:
    found = _ABOUT_THE_OTHERS.fullmatch(text)
    # A bare "None" or "all" may well be Python's.
    return found is not None and bool(found[2] or found[1].lower() not in _ALONE_IS_AN_ANSWER)
