"""The formulas of calculated questions, worked out as PHP would. None is run or put in a script."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Decimal

from rung.app.common.errors import RungError

_MAX_CHARACTERS = 2000
_VARIABLE = re.compile(r"\{([^{}]+)\}")


def _rounded(number: float, places: float = 0) -> float:
    """A half goes away from zero."""
    step = Decimal(1).scaleb(-int(places))
    return float(Decimal(f"{number:.15g}").quantize(step, ROUND_HALF_UP))


_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.Mod: lambda number, by: math.fmod(int(number), int(by)),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_AS_IN_PYTHON = (
    "acos acosh asin asinh atan atan2 atanh ceil cos cosh exp expm1 floor fmod log log10 log1p "
    "pow sin sinh sqrt tan tanh"
)
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in _AS_IN_PYTHON.split()},
    "abs": abs,
    "min": min,
    "max": max,
    "round": _rounded,
    "deg2rad": math.radians,
    "rad2deg": math.degrees,
    "pi": lambda: math.pi,
}


def value_of(formula: str, variables: Mapping[str, float]) -> float:
    """Of a formula such as "sqrt({a}) / 2"."""
    try:
        if len(formula) > _MAX_CHARACTERS:
            raise SyntaxError
        filled = _VARIABLE.sub(lambda name: f"({variables[name[1]]!r})", formula)
        value = _value(ast.parse(" ".join(filled.lower().split()), mode="eval").body)
        if not math.isfinite(value):
            raise OverflowError
    except (SyntaxError, KeyError, TypeError, RecursionError, MemoryError):
        raise RungError(f"Rung cannot work out the formula {formula[:60]}") from None
    except (ArithmeticError, ValueError):
        raise RungError(f"the formula {formula[:60]} has no value for some of its data") from None
    return value


def _value(node: ast.AST) -> float:
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.UnaryOp(sign, operand):
            return _OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(ast.Name(name), arguments, []):
            return float(_FUNCTIONS[name](*map(_value, arguments)))
    raise SyntaxError
