"""Columns from arrays, lists, pandas and Arrow, for the library, which checks their values."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Number
from typing import Any
from uuid import UUID

import numpy as np

from . import _core
from ._arrays import DeviceArray, Imported, device_of, imported
from ._errors import DataError, UsageError


def is_period(kind: Any) -> bool:
    return str(kind).startswith("period[")


def plain_series(series: Any) -> Any:
    """Give a pandas column in a type that pyarrow takes, and that keeps its meaning there."""
    if is_period(series.dtype):
        return series.dt.to_timestamp()
    if str(series.dtype).startswith("Sparse["):
        return series.sparse.to_dense()
    if isinstance(series.dtype, np.dtype) and not series.dtype.isnative:
        return series.astype(series.dtype.newbyteorder("="))
    return series


def _to_arrow(values: Any) -> Any:
    import pyarrow as pa

    try:
        return pa.array(values, from_pandas=True)
    except (UnicodeEncodeError, pa.ArrowInvalid):
        # A graph's labels hold bytes that are not UTF-8 as surrogates.
        values = [str(value) if isinstance(value, UUID) else value for value in values]
        texts = [v.encode(errors="surrogateescape") if isinstance(v, str) else v for v in values]
        return pa.array(texts, from_pandas=True)


def arrow_table(columns: Mapping[str, Any]) -> Any:
    """Give columns of pandas or pyarrow as a table."""
    import pyarrow as pa

    fields, arrays = [], []
    for name, values in columns.items():
        # Arrow has no complex numbers, so the library knows their bytes by this mark.
        mark = None
        if getattr(getattr(values, "dtype", None), "kind", "") == "c":
            mark = {"csrforge": "complex128"}
            values = pa.array(
                np.ascontiguousarray(values, np.complex128).view("V16"), pa.binary(16)
            )
        if type(values).__name__ == "Series":
            values = plain_series(values)
        try:
            array = values if isinstance(values, pa.Array | pa.ChunkedArray) else _to_arrow(values)
        except (pa.ArrowException, OverflowError, UnicodeError) as error:
            raise UsageError(f"{name} must hold values of one type: {error}") from error
        fields.append(pa.field(name, array.type, metadata=mark))
        arrays.append(array)
    return pa.table(arrays, pa.schema(fields))


def _in_one_batch(values: Any) -> Any:
    import pyarrow as pa

    table = arrow_table({"values": values})
    if table.schema[0].type in (pa.string(), pa.binary()) and table[0].num_chunks > 1:
        table = table.cast(pa.schema([("values", pa.large_binary())]))
    return table.combine_chunks()


def _microseconds(times: Any, name: str) -> Any:
    latest = np.array(np.iinfo(np.int64).max, "datetime64[us]")
    is_time = ~np.isnat(times)
    if np.can_cast(times.dtype, latest.dtype):
        most = latest.astype(times.dtype).astype(np.int64)
        fault = "is too far from 1970; correct or drop that row"
        rows = is_time & (abs(times.astype(np.int64)) > most)
    else:
        fault = 'has digits past the microseconds; drop them with astype("datetime64[us]")'
        rows = is_time & (times.astype(latest.dtype) != times)
    if rows.any():
        raise DataError(f"row {rows.argmax()} (counting from 0) of {name} {fault}")
    return times.astype(latest.dtype, copy=False).view(np.int64)


def _zone_of(moment: datetime) -> str:
    """Give the zone's name if it has one. Any other is stored as UTC."""
    if moment.utcoffset() is None:
        return ""
    return str(getattr(moment.tzinfo, "key", None) or getattr(moment.tzinfo, "zone", None) or "UTC")


def _of_times(times: list[Any], name: str) -> _core.Column:
    zones = dict.fromkeys(_zone_of(one) if isinstance(one, datetime) else "" for one in times)
    if "" in zones and len(zones) > 1:
        raise UsageError(f"{name} has times with a zone and times without one")
    zone = next(iter(zones))
    plain = [one.astimezone(UTC).replace(tzinfo=None) for one in times] if zone else times
    exact = [one.to_numpy() if hasattr(one, "to_numpy") else np.datetime64(one) for one in plain]
    column = column_of(np.array(exact), name)
    column.zone, column.is_date = zone, not any(isinstance(one, datetime) for one in times)
    return column


def _of_numbers(numbers: list[Any], name: str) -> _core.Column:
    if any(isinstance(one, Decimal) for one in numbers):
        texts = [format(Decimal(one), "f") for one in numbers]
        column = _of_objects(texts, name)
        column.kind = _core.ValueKind.decimal
        column.is_whole = not any("." in text for text in texts)
        return column
    is_unsigned = all(isinstance(one, Integral) for one in numbers) and max(numbers) >= 1 << 63
    array = np.array(numbers, np.uint64 if is_unsigned else None)
    if array.dtype.kind == "O":
        raise UsageError(f"{name} must hold numbers of up to 64 bits")
    return column_of(array, name)


def _is_missing(value: Any) -> bool:
    is_nan = isinstance(value, float | Decimal) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def _of_objects(values: list[Any], name: str) -> _core.Column:
    if column := _core.Column.from_texts(name, values):
        return column
    flags = [not _is_missing(value) for value in values]
    stand_in = values[flags.index(True)] if any(flags) else 0
    filled = [value if flag else stand_in for value, flag in zip(values, flags, strict=True)]
    kinds = set(map(type, filled))
    if all(issubclass(kind, str | bytes | UUID | time | timedelta) for kind in kinds):
        column = _of_objects([v if isinstance(v, bytes) else str(v) for v in filled], name)
    elif all(issubclass(kind, date) for kind in kinds):
        column = _of_times(filled, name)
    elif all(issubclass(kind, Number | np.bool_) for kind in kinds):
        column = _of_numbers(filled, name)
    else:
        found = " and ".join(sorted(kind.__name__ for kind in kinds))
        raise UsageError(
            f"{name} must hold values of one type, such as numbers or text, not {found}"
        )
    return column if all(flags) else _with_presence(column, flags)


def _with_presence(column: _core.Column, flags: Any) -> _core.Column:
    column.presence = imported(np.asarray(flags, np.int32), column.name).vector(column.name)
    return column


def _of_host_values(values: Any, name: str) -> _core.Column | None:
    """Give the column, unless the values are plain numbers or times."""
    package = type(values).__module__.partition(".")[0]
    kind = getattr(getattr(values, "dtype", None), "kind", "")
    if package == "polars":
        return _core.Column.from_arrow(name, values.rechunk().to_frame())
    is_plain = isinstance(getattr(values, "dtype", None), np.dtype)
    if package in ("pandas", "pyarrow") and not is_plain:
        return _core.Column.from_arrow(name, _in_one_batch(values))
    if is_plain and kind in "OSUT":
        if values.ndim != 1:
            raise UsageError(f"{name} must have one axis, not the shape {values.shape}")
        return (
            _of_objects(values.tolist(), name)
            if len(values) or kind != "O"
            else column_of([], name)
        )
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        return _with_presence(column_of(values.filled(0), name), ~values.mask)
    is_object = str | bytes | Decimal | date | UUID | None
    if isinstance(values, list | tuple) and any(isinstance(value, is_object) for value in values):
        return _of_objects(list(values), name)
    return None


def column_of(values: Any, name: str, threads: int = 0) -> _core.Column:
    """`name` is what a message calls the values."""
    is_time = isinstance(values, DeviceArray) and values._is_time
    if not isinstance(values, Imported) and device_of(values) == "cpu":
        try:
            if typed := _of_host_values(values, name):
                return typed
        except (OverflowError, UnicodeError) as error:
            raise UsageError(f"{name} must hold values of one type: {error}") from error
        if is_time := getattr(getattr(values, "dtype", None), "kind", "") == "M":
            values = _microseconds(np.asarray(values), name)
    source = values if isinstance(values, Imported) else imported(values, name, threads)
    return _core.Column(name, source.vector(name), is_time)
