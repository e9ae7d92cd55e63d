"""The commands that a deck defines for its formulas, written out in full."""

import re
from collections.abc import Mapping
from functools import lru_cache

# By name: how many arguments each takes, and what it stands for.
Macros = Mapping[str, tuple[int, str]]

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_DEFINITION = re.compile(
    r"\\(?P<how>(?:re)?newcommand|DeclareMathOperator|def)\*? *\{?\\(?P<name>[A-Za-z]+)\}? *"
    rf"(?:\[(?P<count>\d)\]|(?P<parameters>(?:#\d)*)) *(?P<body>{_GROUP})"
)
_FORMULA = re.compile(
    r"\\\((?:(?!\\\().)*?\\\)|\\\[(?:(?!(?<!\\)\\\[).)*?\\\]"
    r"|\[(\$\$?|latex)\](?:(?!\[\1\]).)*?\[/\1\]",
    re.DOTALL,
)
_COMMAND = re.compile(r"\\\\|\\([A-Za-z]+)")
_ARGUMENT = re.compile(rf"\s*({_GROUP}|\\[A-Za-z]+|[^\\{{}}])")
_TAG = re.compile(r"</?[a-z][^<>]*>|&nbsp;")
# Definitions may name one another, or themselves.
_MOST_ROUNDS, _LONGEST = 5, 20_000


@lru_cache(maxsize=64)
def macros_in(latex: str) -> Macros:
    macros = {}
    for found in _DEFINITION.finditer(latex):
        count = int(found["count"] or len(found["parameters"]) // 2)
        is_operator = found["how"] == "DeclareMathOperator"
        body = f"\\operatorname{found['body']}" if is_operator else found["body"][1:-1]
        macros[found["name"]] = count, body
    return macros


def with_macros(sides: tuple[str, str], known: Macros) -> tuple[str, str]:
    """A card's HTML, with no definitions in its formulas, and none of them or of `known` in use."""
    both = sides[0] + sides[1]
    if "\\" not in both or not (known or _DEFINITION.search(both)):
        return sides
    macros = dict(known)
    for formula in _FORMULA.finditer(both):
        if _DEFINITION.search(formula[0]):
            macros.update(macros_in(_TAG.sub(" ", formula[0])))

    def written_out(formula: re.Match[str]) -> str:
        text = _DEFINITION.sub("", formula[0])
        for _ in range(_MOST_ROUNDS):
            text = _expanded(text, macros)
        return text

    return _FORMULA.sub(written_out, sides[0]), _FORMULA.sub(written_out, sides[1])


def _expanded(latex: str, macros: Macros) -> str:
    text, done = "", 0
    for command in _COMMAND.finditer(latex):
        if command[1] not in macros or command.start() < done:
            continue
        count, body = macros[command[1]]
        text += latex[done : command.start()]
        done = command.end()
        for number in range(1, count + 1):
            if argument := _ARGUMENT.match(latex, done):
                is_group = argument[1].startswith("{")
                body = body.replace(f"#{number}", argument[1][1:-1] if is_group else argument[1])
                done = argument.end()
            if len(text) + len(body) > _LONGEST:
                return latex
        # The spaces keep it from running into the letters around it.
        text += f" {body} " if body[:1].isalpha() or body[-1:].isalpha() else body
        if len(text) > _LONGEST:
            return latex
    return text + latex[done:]
