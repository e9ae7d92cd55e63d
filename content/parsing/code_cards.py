"""What each shape of code card needs, and what it may have."""

import re

from msgspec.structs import replace

from rung.content.model.cards import Card, Shape
from rung.content.model.problems import Fault
from rung.content.parsing.parts import Parts, require_language
from rung.content.parsing.starters import takes_a_case, top_level_functions

# The attributes and scripts of any code card, and then those of each shape.
_ANY_SHAPE = ("timeout", "forbid", "require", "starter", "shown", "reference", "mistake")
_COMPARED = ("cases", "check", "tolerance")
_COMPARED_IN_PYTHON = (*_COMPARED, "raises", "printed", "arguments", "types")
_OWN: dict[Shape, tuple[str, ...]] = {
    "function": _COMPARED_IN_PYTHON,
    "script": (*_COMPARED_IN_PYTHON, "results"),
    "driver": (*_COMPARED_IN_PYTHON, "driver"),
    "tests": ("tests", "module"),
    "query": (*_COMPARED, "ordered"),
}
_DESCRIPTIONS: dict[Shape, str] = {
    "function": "a card that asks for a function",
    "script": "a card that asks for a script",
    "driver": "a card with a driver",
    "tests": "a card with tests",
    "query": "a SQL card",
}
ROLES = ("starter", "shown", "reference", "cases", "mistake", "check", "driver", "tests")
_EVERYTHING = dict.fromkeys(name for names in (_ANY_SHAPE, *_OWN.values()) for name in names)
ATTRIBUTES = tuple(name for name in _EVERYTHING if name not in ROLES)

_CLASS = re.compile(r"^class\s+\w", re.MULTILINE)
_UNSET = Card("", "", "code", 0, "", printed=False, arguments=False)


def build(card: Card, parts: Parts) -> list[Card]:
    reference = card.script("reference")
    if not reference:
        raise Fault(card.line, "a code card needs a reference script")
    for script in card.scripts:
        if script.role not in ("shown", "figure"):
            is_an_answer = script.role in ("starter", "reference", "mistake")
            require_language(script, reference.language if is_an_answer else "python")
    card = replace(card, language=reference.language)
    if card.shape == "script" and not card.results:
        card = replace(card, function=_function_under_test(card))
    _refuse_misfits(card)
    driver = card.script("driver")
    if driver and "drive" not in top_level_functions(driver.source):
        raise Fault(driver.line, "a driver must define drive(solution, …)")
    drives_inputs = driver and takes_a_case(driver.source)
    if (drives_inputs or card.shape in ("function", "query")) and not card.script("cases"):
        raise Fault(card.line, "a code card needs a cases script")
    if both := [name for name in card.forbid if name in card.require]:
        raise Fault(card.line, f"{both[0]} is both forbidden and required")
    return [card]


def _function_under_test(card: Card) -> str:
    """Empty where the answer is a script."""
    starter, reference = card.script("starter"), card.scripts_of("reference")[0]
    if not starter:
        if top_level_functions(reference.source):
            wanted = "a starter script, which names the function"
            if not card.script("cases"):
                wanted = f"a cases script and {wanted}"
            raise Fault(card.line, f"a code card needs {wanted}")
        return ""
    functions = top_level_functions(starter.source)
    if not functions and _CLASS.search(starter.source):
        raise Fault(starter.line, 'a class is tried by a "python driver" or "python tests" fence')
    return functions[-1] if functions else ""


def _refuse_misfits(card: Card) -> None:
    """Whatever would have no effect on a card of this shape."""
    allowed = (*_ANY_SHAPE, *_OWN[card.shape], "figure")
    owner = _DESCRIPTIONS[card.shape]
    for script in card.scripts:
        if script.role not in allowed:
            raise Fault(script.line, f"{owner} takes no {script.role} script")
    for name in ATTRIBUTES:
        if name not in allowed and getattr(card, name) not in (None, getattr(_UNSET, name)):
            raise Fault(card.line, f"{owner} takes no {name}")
