"""What tests from a Jupyter notebook need. `rung import` put this file here."""

import importlib.util
import re
from pathlib import Path
from typing import Any

# NumPy 2 shows a number as np.float64(0.5), and NumPy 1 as 0.5.
_NUMPY_SCALAR = re.compile(r"np\.(?:(?:u?int|float|str_)\d*\(([^()]*)\)|(True|False)_)")


def run_answer(variables: dict[str, Any]) -> None:
    """Run the answer as a notebook's next cell: it shares its variables with the tests."""
    found = importlib.util.find_spec("solution")
    assert found and found.origin
    source = Path(found.origin).read_text(encoding="utf-8")
    exec(compile(source, found.origin, "exec"), variables)
    # A function such as test_statistic is not for pytest to run.
    for name, value in variables.items():
        if name.startswith(("test", "Test")) and callable(value) and hasattr(value, "__dict__"):
            value.__test__ = False


def tidy(text: str) -> str:
    """Output, without the differences in spacing and in NumPy's version."""
    return " ".join(_NUMPY_SCALAR.sub(r"\1\2", text).split())


def shown(value: object) -> str:
    """What a notebook shows for a cell that ends in this value."""
    if isinstance(value, set) and value:
        return tidy("{" + ", ".join(sorted(map(repr, value))) + "}")
    return "" if value is None else tidy(repr(value))
