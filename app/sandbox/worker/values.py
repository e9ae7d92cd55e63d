"""Results as plain tagged data. They cross from a worker to the app, and are never pickles."""

import math
import re
from fractions import Fraction
from typing import Literal

from msgspec import Struct

MAX_ITEMS = 1_000_000
MAX_BYTES = 32 * 2**20

Number = int | float | complex | Fraction
ItemType = Literal["bool", "int64", "uint64", "float64", "complex128"]
ITEM_BYTES = {"bool": 1, "int64": 8, "uint64": 8, "float64": 8, "complex128": 16}
# Of a Decimal or a Fraction. Bounded, since 1E+999999999 would take hours to write out.
EXACT_NUMBER = re.compile(r"-?\d{1,2000}(/\d{1,2000}|(\.\d{1,2000})?(E[-+]\d{1,3})?)")


class Tagged(Struct, tag=True, array_like=True, gc=False, repr_omit_defaults=True):
    """Data that names its own type when sent.

    A paper's fingerprint holds the repr, so a new field must not show there at its default.
    """


class Atom(Tagged):
    """A scalar that MessagePack lacks, in one canonical spelling."""

    # A "numpy" scalar is its dtype and its value, such as "int8 3".
    # A "gap" is a missing value as pandas spells it, such as "NaT". It counts as NaN.
    kind: Literal[
        "int",
        "decimal",
        "fraction",
        "complex",
        "numpy",
        "bytes",
        "time",
        "duration",
        "period",
        "gap",
    ]
    text: str

    def __post_init__(self) -> None:
        try:
            self.number()
        except ArithmeticError as error:
            raise ValueError("it is not a number") from error

    def number(self) -> Number | None:
        match self.kind:
            case "int":
                return int(self.text, 16)
            case "gap":
                return math.nan
            case "complex":
                return complex(self.text)
            case "decimal" | "fraction":
                return _exact_number(self.text)
            case "numpy":
                dtype, _, digits = self.text.partition(" ")
                return float(digits) if dtype.startswith("float") else int(digits)
        return None


class Form(Tagged):
    """The numpy or pandas type of a sequence: an Interval, or any that a `check` is given."""

    container: Literal["ndarray", "column", "Index", "RangeIndex", "MultiIndex", "Interval"]
    dtype: str
    shape: tuple[int, ...] = ()
    names: list["Value"] = []
    frequency: str | None = None
    # The categories of a categorical, or each level of a MultiIndex.
    parts: list["Array | Items"] = []
    ordered: bool = False


class Opaque(Tagged):
    """Something that has no value to compare, such as a function or a fitted model."""

    type_name: str


class Items(Tagged):
    """A list, tuple or set."""

    # A "view" is a dict's keys or items, which can stand for a list or a set.
    kind: Literal["list", "tuple", "set", "view"]
    items: list["Value"]
    form: Form | None = None


class Pairs(Tagged):
    """A dict."""

    pairs: list[tuple["Value", "Value"]]


class Array(Tagged):
    """A numpy array of numbers, as its bytes."""

    item_type: ItemType
    shape: tuple[int, ...]
    data: bytes
    form: Form | None = None

    def __post_init__(self) -> None:
        size = math.prod(self.shape) * ITEM_BYTES[self.item_type]
        if not 0 < len(self.shape) <= 32 or min(self.shape) <= 0 or size != len(self.data):
            raise ValueError("the shape does not fit the data")


class Series(Tagged):
    """A pandas Series."""

    index: "Array | Items"
    values: "Array | Items"

    def __post_init__(self) -> None:
        _require_length(length(self.index), [self.values])


class Frame(Tagged):
    """A pandas DataFrame."""

    index: "Array | Items"
    labels: list["Value"]
    columns: list["Array | Items"]
    # The labels again, with their form.
    header: "Array | Items | None" = None

    def __post_init__(self) -> None:
        _require_length(length(self.index), self.columns)
        if len(self.labels) != len(self.columns):
            raise ValueError("the labels do not fit the columns")


class Rows(Tagged):
    """A SQL table or result."""

    labels: list[str]
    rows: list[Items]

    def __post_init__(self) -> None:
        if {len(row.items) for row in self.rows} - {len(self.labels)}:
            raise ValueError("the lengths differ")


Value = (
    bool | int | float | str | Atom | Opaque | Items | Pairs | Array | Series | Frame | Rows | None
)


NONE_IN_A_COLUMN = Atom("gap", "None")


def length(sequence: Array | Items) -> int:
    return sequence.shape[0] if isinstance(sequence, Array) else len(sequence.items)


def number_in(value: Value) -> Number | None:
    if isinstance(value, Atom):
        return value.number()
    return value if isinstance(value, int | float) else None


def _exact_number(text: str) -> Fraction:
    if not EXACT_NUMBER.fullmatch(text):
        raise ValueError("it is not a decimal or a fraction")
    return Fraction(text)


def _require_length(wanted: int, sequences: list[Array | Items]) -> None:
    if any(length(sequence) != wanted for sequence in sequences):
        raise ValueError("the lengths differ")
