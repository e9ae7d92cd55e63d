"""Python, numpy and pandas objects as tagged values."""

import dataclasses
import datetime as dt
import enum
import math
import numbers
import sys
from collections.abc import Iterator, Mapping, MappingView, Sequence, Set, ValuesView
from decimal import Decimal
from fractions import Fraction
from types import NoneType
from typing import Any

import numpy as np

from rung.app.sandbox.worker.values import (
    EXACT_NUMBER,
    ITEM_BYTES,
    MAX_BYTES,
    MAX_ITEMS,
    NONE_IN_A_COLUMN,
    Array,
    Atom,
    Form,
    Frame,
    Items,
    ItemType,
    Opaque,
    Pairs,
    Series,
    Value,
)

_MAX_DEPTH = 60
_SENT_AS_THEY_ARE = (float, bool, NoneType)
_ITEM_TYPES: dict[str, ItemType] = {
    "b": "bool",
    "i": "int64",
    "u": "uint64",
    "f": "float64",
    "c": "complex128",
}


class TooLarge(Exception):
    """A result is past the limit on its size."""


def clean(text: str) -> str:
    """Without lone surrogates, which cannot be sent."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


class Encoder:
    """Encodes the results of one run, within one size limit."""

    def __init__(self, with_forms: bool = False) -> None:
        self._with_forms = with_forms
        self.items = self.bytes = 0

    def encode(self, thing: Any, depth: int = 0) -> Value:
        # This runs for every cell of every case, so the commonest types come first.
        self.items += 1
        if self.items > MAX_ITEMS:
            raise TooLarge
        kind = type(thing)
        if kind in _SENT_AS_THEY_ARE or (kind is int and thing.bit_length() < 64):
            return thing  # type: ignore[no-any-return]
        if kind is np.float64 and not self._with_forms:
            return float(thing)
        if depth > _MAX_DEPTH:
            return self._opaque("structure that is too deeply nested")
        if kind is list or kind is tuple:
            return Items("tuple" if kind is tuple else "list", self._all(thing, depth))
        if isinstance(thing, np.ndarray):
            return self._ndarray(thing, depth)
        if isinstance(thing, enum.Enum):
            return self.encode(thing.value, depth + 1)
        if isinstance(thing, str | bytes | bytearray):
            self._spend(len(thing))
            return clean(str(thing)) if isinstance(thing, str) else Atom("bytes", thing.hex())
        if kind.__module__.startswith("pandas"):
            return self._pandas(thing, depth)
        return self._scalar_or_container(thing, depth)

    def _scalar_or_container(self, thing: Any, depth: int) -> Value:
        if isinstance(thing, np.datetime64 | np.timedelta64):
            return _numpy_time(thing)
        if isinstance(thing, dt.date | dt.time | dt.timedelta):
            return _time(thing)
        if isinstance(thing, np.bool_):
            return bool(thing)
        if self._with_forms and isinstance(thing, np.integer | np.floating):
            return Atom("numpy", f"{thing.dtype} {thing.item()}")
        if isinstance(thing, Decimal | Fraction) and EXACT_NUMBER.fullmatch(text := str(thing)):
            self._spend(len(text))
            return Atom("decimal" if isinstance(thing, Decimal) else "fraction", text)
        if isinstance(thing, numbers.Integral):
            whole = int(thing)
            self._spend(whole.bit_length() // 4)
            return whole if whole.bit_length() < 64 else Atom("int", hex(whole))
        if isinstance(thing, numbers.Real | Decimal):
            return float(thing)
        if isinstance(thing, numbers.Complex):
            return Atom("complex", str(complex(thing)))
        if dataclasses.is_dataclass(thing) and not isinstance(thing, type):
            thing = {field.name: getattr(thing, field.name) for field in dataclasses.fields(thing)}
        if isinstance(thing, Mapping):
            keys, values = self._all(thing, depth), self._all(thing.values(), depth)
            return Pairs(list(zip(keys, values, strict=True)))
        if isinstance(thing, MappingView) and not isinstance(thing, ValuesView):
            return Items("view", self._all(thing, depth))
        if isinstance(thing, Set):
            return Items("set", self._all(thing, depth))
        if isinstance(thing, Sequence | Iterator | ValuesView | np.void):
            is_tuple = isinstance(thing, tuple | np.void)
            return Items("tuple" if is_tuple else "list", self._all(thing, depth))
        if type(thing).__module__.startswith("scipy.sparse") and hasattr(thing, "toarray"):
            self._spend(math.prod(thing.shape))
            return self.encode(thing.toarray(), depth)
        return self._object(thing, depth)

    def _object(self, thing: Any, depth: int) -> Value:
        """Anything that is none of the types above."""
        return self._opaque(type(thing).__name__)

    def _opaque(self, type_name: str) -> Value:
        return Opaque(type_name)

    def _all(self, things: Any, depth: int) -> list[Value]:
        return [self.encode(thing, depth + 1) for thing in things]

    def _ndarray(self, array: Any, depth: int) -> Value:
        if isinstance(array, np.ma.MaskedArray):
            array = _unmasked(array)
        encoded = self._array(array, depth)
        if self._with_forms and array.ndim and isinstance(encoded, Array | Items):
            encoded.form = Form("ndarray", str(array.dtype), array.shape)
        return encoded

    def _array(self, array: Any, depth: int) -> Value:
        array = np.asarray(array)
        if not array.ndim:
            return self.encode(array[()], depth + 1)
        item_type = _ITEM_TYPES.get(array.dtype.kind)
        if not item_type or not array.size:
            return Items("list", self._all(array, depth))
        self._spend(array.size * ITEM_BYTES[item_type])
        return Array(item_type, array.shape, array.astype(item_type, copy=False).tobytes())

    def _pandas(self, thing: Any, depth: int) -> Value:
        pd = sys.modules["pandas"]
        if thing is pd.NA or thing is pd.NaT:
            return Atom("gap", str(thing))
        if isinstance(thing, pd.DataFrame):
            columns = [self._column(column, depth) for _, column in thing.items()]
            index, labels = self._column(thing.index, depth), self._all(thing.columns, depth)
            header = self._column(thing.columns, depth) if self._with_forms else None
            return Frame(index, labels, columns, header)
        if isinstance(thing, pd.Series):
            return Series(self._column(thing.index, depth), self._column(thing, depth))
        if isinstance(thing, pd.Index | pd.api.extensions.ExtensionArray):
            return self._column(thing, depth)
        if isinstance(thing, pd.Interval):
            ends = self._all((thing.left, thing.right, thing.closed), depth)
            return Items("tuple", ends, Form("Interval", ""))
        if isinstance(thing, pd.Timedelta):
            return _numpy_time(thing.to_timedelta64())
        if isinstance(thing, pd.Period):
            return Atom("period", str(thing))
        return self._scalar_or_container(thing, depth)

    def _column(self, column: Any, depth: int) -> Array | Items:
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in _ITEM_TYPES:
            encoded = self._array(column.to_numpy(), depth)
            assert isinstance(encoded, Array | Items)
        else:
            # Which of None, NaN and NA marks a gap depends on the dtype, and dtypes do not count.
            cells = self._all(column, depth)
            encoded = Items("list", [NONE_IN_A_COLUMN if cell is None else cell for cell in cells])
        if self._with_forms:
            encoded.form = self._form_of(column, depth + 1)
        return encoded

    def _form_of(self, column: Any, depth: int) -> Form:
        pd = sys.modules["pandas"]
        form = Form("column", str(column.dtype))
        if isinstance(column, pd.Index):
            form.container = "RangeIndex" if isinstance(column, pd.RangeIndex) else "Index"
            form.names = self._all(column.names, depth)
            form.frequency = getattr(column, "freqstr", None)
        elif isinstance(column, pd.Series):
            form.names = [self.encode(column.name, depth)]
        if isinstance(column, pd.MultiIndex):
            levels = map(column.get_level_values, range(column.nlevels))
            form.container = "MultiIndex"
            form.parts = [self._column(level, depth) for level in levels]
        elif isinstance(column.dtype, pd.CategoricalDtype):
            form.parts = [self._column(column.dtype.categories, depth)]
            form.ordered = bool(column.dtype.ordered)
        return form

    def _spend(self, size: int) -> None:
        self.bytes += size
        if self.bytes > MAX_BYTES:
            raise TooLarge


class ArgumentEncoder(Encoder):
    """Encodes arguments after a call. Unlike results, they may be objects of any class."""

    def __init__(self) -> None:
        super().__init__()
        self._enclosing: set[int] = set()

    def _scalar_or_container(self, thing: Any, depth: int) -> Value:
        # How far an iterator has been read is no change to it.
        if isinstance(thing, Iterator):
            return self._opaque("iterator")
        return super()._scalar_or_container(thing, depth)

    def _object(self, thing: Any, depth: int) -> Value:
        if callable(thing) or not hasattr(thing, "__dict__") or id(thing) in self._enclosing:
            return super()._object(thing, depth)
        self._enclosing.add(id(thing))
        attributes = self.encode(vars(thing), depth)
        self._enclosing.remove(id(thing))
        return attributes

    def _opaque(self, type_name: str) -> Value:
        return f"<{type_name}>"


def _unmasked(array: Any) -> Any:
    """With NaN for each masked entry."""
    if names := array.dtype.names:
        fields = [_unmasked(np.ma.asarray(array[name])) for name in names]
        return np.rec.fromarrays(fields, names=names)
    cells = np.asarray(array.data)
    if not array.mask.any():
        return cells
    if cells.dtype.kind not in _ITEM_TYPES:
        cells = np.fromiter(cells.flat, object).reshape(cells.shape)
    return np.where(array.mask, np.nan, cells)


def _numpy_time(thing: Any) -> Value:
    if np.isnat(thing):
        return Atom("gap", "NaT")
    is_date = isinstance(thing, np.datetime64)
    # Python's own types would drop the nanoseconds that pandas keeps.
    if np.datetime_data(thing.dtype)[0] == "ns" and thing.item() % 1000:
        return Atom("time", str(thing)) if is_date else _duration(thing.item() / 1e9)
    return _time(thing.astype("datetime64[us]" if is_date else "timedelta64[us]").item())


def _duration(seconds: float) -> Value:
    return Atom("duration", repr(round(seconds, 6)))


def _time(thing: Any) -> Value:
    if isinstance(thing, dt.timedelta):
        return _duration(thing.total_seconds())
    # A date is the same as its midnight, which is all that pandas can hold.
    return Atom("time", thing.isoformat().removesuffix("T00:00:00"))


def as_numpy(array: Array) -> Any:
    return np.frombuffer(array.data, array.item_type).reshape(array.shape)
