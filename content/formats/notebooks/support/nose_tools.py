"""A stand-in for nose.tools, which no longer runs on Python. `rung import` put this file here."""

import re
import unittest
from collections.abc import Callable
from functools import wraps
from typing import Any

_case = unittest.TestCase()

# unittest's assertAlmostEqual is assert_almost_equal, and so on.
globals().update(
    (re.sub("[A-Z]", r"_\g<0>", name).lower(), getattr(_case, name))
    for name in dir(_case)
    if re.fullmatch("assert[A-Za-z]+", name)
)
eq_ = assert_equals = _case.assertEqual
ok_ = _case.assertTrue
assert_not_equals = _case.assertNotEqual
assert_almost_equals = _case.assertAlmostEqual
assert_not_almost_equals = _case.assertNotAlmostEqual
assert_raises_regexp = _case.assertRaisesRegex


def raises(*errors: type[Exception]) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    def decorate(test: Callable[..., Any]) -> Callable[..., None]:
        @wraps(test)
        def expecting(*arguments: Any, **options: Any) -> None:
            with _case.assertRaises(errors):
                test(*arguments, **options)

        return expecting

    return decorate
