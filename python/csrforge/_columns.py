"""Columns of ids and weights, from arrays, lists, pandas and Arrow, as the library takes them."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Imported, device_of, host_array, imported
from ._errors import UsageError, refuse_row, worded


@dataclass(frozen=True)
class Column:
    """Values, and what a message calls them."""

    values: Any
    name: str
    first_row: int = 0

    def refuse_any(self, faulty: Any, fault: str) -> None:
        if (rows := np.flatnonzero(np.asarray(faulty))).size > 0:
            refuse_row(self.name, self.first_row + int(rows[0]), fault)

    def is_from_table(self) -> bool:
        """Whether it may hold nulls or strings, which only pyarrow tells apart quickly."""
        if type(self.values).__module__.startswith(("pandas", "pyarrow", "polars")):
            dtype = getattr(self.values, "dtype", None)
            return not isinstance(dtype, np.dtype) or dtype.kind in "OS"
        if isinstance(self.values, list | tuple):
            return any(
                isinstance(value, str | bytes | Decimal | date | None) for value in self.values
            )
        return isinstance(self.values, np.ndarray) and self.values.dtype.kind in "OSUT"

    def arrow(self, *, keeps_dictionary: bool = False) -> Any:
        """Give the values as one array with no nulls."""
        import pyarrow as pa

        try:
            is_arrow = isinstance(self.values, pa.Array | pa.ChunkedArray)
            array = self.values if is_arrow else _to_arrow(self.values)
        except (pa.ArrowException, OverflowError, UnicodeError) as error:
            raise UsageError(f"{self.name} must hold values of one type: {error}") from error
        if pa.types.is_dictionary(array.type) and not keeps_dictionary:
            array = array.cast(array.type.value_type)
        if is_text(array.type):
            array = array.cast(pa.large_binary())
        if isinstance(array, pa.ChunkedArray):
            array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
        if array.null_count > 0:
            self.refuse_any(array.is_null(), "is null")
        return array

    def vector(self, values: Any, threads: int) -> _core.Array:
        source = values if isinstance(values, Imported) else imported(values, self.name, threads)
        return source.vector(self.name)

    def is_on_host(self) -> bool:
        return not isinstance(self.values, Imported) and device_of(self.values) == "cpu"


def _is_cut_by_arrow(values: Any) -> bool:
    """Whether NumPy's strings of a fixed width hold a zero byte, at which pyarrow would end one."""
    dtype = getattr(values, "dtype", None)
    if not isinstance(dtype, np.dtype) or dtype.kind not in "SU":
        return False
    names = np.ascontiguousarray(values)
    letters = names.view(np.uint8 if dtype.kind == "S" else np.uint32)
    return bool(np.count_nonzero(letters) < np.strings.str_len(names).sum())


def _to_arrow(values: Any) -> Any:
    import pyarrow as pa

    if isinstance(values, np.ndarray) and values.dtype.kind == "T":
        # Older versions of pyarrow do not know NumPy's StringDType.
        return pa.array(values.astype(object), pa.large_string(), from_pandas=True)
    try:
        return pa.array(
            values.astype(object) if _is_cut_by_arrow(values) else values, from_pandas=True
        )
    except UnicodeEncodeError:
        # A graph's labels hold bytes that are not UTF-8 as surrogates.
        return _to_arrow(
            [v.encode(errors="surrogateescape") if isinstance(v, str) else v for v in values]
        )


def is_text(kind: Any) -> bool:
    return any(word in str(kind).split("<")[0] for word in ("string", "binary"))


def _whole_numbers(column: Column, values: NDArray[Any]) -> NDArray[Any]:
    """pandas makes floats of a column of integers that has a gap."""
    if values.dtype.kind != "f":
        return values
    column.refuse_any(np.isnan(values), "is null")
    exact = (np.abs(values) < 2 ** (np.finfo(values.dtype).nmant + 1)) & (values == np.rint(values))
    column.refuse_any(~exact, "is not a whole number, or is a float too large to be an exact id")
    return values.astype(np.int64)


def _decimal_integers(column: Column, array: Any, kinds: list[str], fault: str) -> Any:
    """Convert decimals exactly, to the first of the integer types that holds them all."""
    import pyarrow as pa

    # pyarrow refuses to cast its narrowest decimals to wider integers.
    wide = array.cast(pa.decimal128(38, array.type.scale)) if array.type.bit_width < 128 else array
    for kind in kinds:
        with suppress(pa.ArrowInvalid):
            return wide.cast(kind)
    values = array.to_pylist()
    column.refuse_any([value != int(value) for value in values], "is not a whole number")
    limits = np.iinfo(kinds[0] if min(values) < 0 else kinds[-1])
    row = next(row for row, value in enumerate(values) if not limits.min <= value <= limits.max)
    raise worded(f"row {column.first_row + row} (counting from 0) of {column.name} {fault}")


def _table_ids(column: Column, *, as_names: bool) -> Any:
    import pyarrow as pa

    array = column.arrow()
    if not pa.types.is_decimal(array.type):
        return array
    if as_names:
        return array.cast(pa.large_string())
    fault = "does not fit 64 bits with the other ids; pass `.ids = Ids::names`"
    return _decimal_integers(column, array, ["int64", "uint64"], fault)


def _table_weights(column: Column, weight_type: str | None) -> Any:
    import pyarrow as pa

    array = column.arrow()
    if not pa.types.is_decimal(array.type):
        return array
    if weight_type and weight_type.startswith("int"):
        return _decimal_integers(column, array, ["int64"], f"does not fit {weight_type}")
    return array.cast(pa.string()).cast(pa.float64())  # Through text, which rounds correctly.


def names_of(array: Any) -> _core.Labels:
    """Share an Arrow array of large strings."""
    _, offsets, data = array.buffers()
    starts = imported(np.frombuffer(offsets, np.int64, len(array) + 1, 8 * array.offset), "names")
    text = _core.Tensor(np.frombuffer(data or b"", np.uint8))
    return _core.Labels(text.flatten(starts.executor, [0]), starts.vector("names"))


def _names(column: Column, array: Any) -> _core.Labels:
    starts = np.frombuffer(array.buffers()[1], np.int64, len(array) + 1, 8 * array.offset)
    column.refuse_any(starts[1:] == starts[:-1], "is an empty name")
    return names_of(array)


def ids_of(column: Column, *, as_names: bool, threads: int) -> _core.Labels:
    if not column.is_on_host():
        return _core.Labels(column.vector(column.values, threads))
    values = column.values
    if column.is_from_table():
        if is_text((values := _table_ids(column, as_names=as_names)).type):
            return _names(column, values)
        values = values if len(values) else []
    numbers = _whole_numbers(column, host_array(values, column.name))
    if as_names:
        import pyarrow as pa

        return _names(column, pa.array(numbers).cast(pa.large_string()))
    return _core.Labels(column.vector(numbers, threads))


def weights_of(column: Column, *, weight_type: str | None, threads: int) -> _core.Array:
    """Without a `weight_type` they keep their own, but for those that a graph cannot store."""
    if not column.is_on_host():
        weights = column.vector(column.values, threads)
        if weight_type not in (None, weights.dtype):
            raise UsageError(f"the weights on the GPU are {weights.dtype}; convert them there")
        return weights
    given = _table_weights(column, weight_type) if column.is_from_table() else column.values
    values = host_array(given, column.name)
    if values.dtype.kind in "fc":
        column.refuse_any(np.isnan(values), "is null or NaN")
    widened = {"complex64": "complex128", "uint64": "int64"}
    wanted = np.dtype(weight_type or widened.get(values.dtype.name, values.dtype.name))
    if wanted != values.dtype:
        if values.dtype.kind == "c" != wanted.kind:
            raise UsageError(f"complex weights cannot become {wanted}")
        with np.errstate(all="ignore"):
            converted = values.astype(wanted)
        lost = (
            converted != values if wanted.kind == "i" else np.isinf(converted) != np.isinf(values)
        )
        column.refuse_any(lost, f"does not fit {wanted}")
        values = converted
    return column.vector(values, threads)
