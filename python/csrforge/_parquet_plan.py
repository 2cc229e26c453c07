"""Deciding how each Parquet file is read. One look at all of them makes them one table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ._columns import is_text
from ._errors import DataError, UsageError, for_command
from ._parquet_files import ParquetFile, printable
from ._table_columns import SAMPLE_ROWS, AttributeChoice, Choice, Columns

_TEXT_OPTIONS = ("header", "no_header", "skip_rows", "delimiter", "input_format", "member")
# This is how a writer spells an integer, so that 007 must have been a string.
_INTEGER = re.compile(rb"0|-?[1-9]\d{0,18}|1\d{19}")


@dataclass
class FilePlan:
    path: str
    group_rows: list[int]
    # The names and the numbers, from 1, of the two ends and then of any weight.
    used: dict[str, int]
    # Each attribute with its column's name. Its type is the one that all the files are read with.
    attributes: list[tuple[str, AttributeChoice]]
    unused: list[int]
    # For each of those that the file does not store, its range or its one value as Arrow's scalar.
    implied: dict[str, Any]
    warnings: list[str]


def located(error: DataError, path: str | None) -> DataError:
    if error.path or not path:
        return error
    placed = DataError(f"{path}: {error}", path)
    placed._for_command = f"{path}: {for_command(error)}"
    return placed


@contextmanager
def opened(path: str) -> Iterator[Any]:
    """Give pyarrow's file. An error in its use says which file it was."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        raise DataError(f"{path}: cannot read it as Parquet: {error}", path) from error
    except DataError as error:
        raise located(error, path) from error.__cause__


def _find(name: str, names: list[str]) -> int | None:
    for spell in (str, str.lower):
        if found := [at for at, other in enumerate(names) if spell(other) == spell(name)]:
            return found[0]
    return None


def _attribute_type(kind: Any, type_as_text: str) -> str:
    import pyarrow as pa

    if pa.types.is_integer(kind):
        return "int64"
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return "float64"
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return "time"
    # Digits that were stored as text stay text, so that 007 keeps its zeros.
    return "time" if is_text(kind) and type_as_text == "time" else "category"


class _Planner:
    def __init__(self, files: Sequence[ParquetFile], options: Mapping[str, Any]) -> None:
        self._options = options
        self._keys: dict[str, list[bytes]] = {}
        for name, value in dict.fromkeys(key for file in files for key in file.keys.items()):
            self._keys.setdefault(name, []).extend([] if value is None else [value])
        self._key_types: dict[str, Any] = {}
        self._attribute_types: dict[str, str] = {}
        # The names that were used in each file whose columns were new.
        self._decided: list[list[str]] = []

    def plan(self, source: ParquetFile, file: Any) -> FilePlan:
        import pyarrow as pa

        def read_top(names: list[str]) -> Any:
            return next(top for top in file.iter_batches(SAMPLE_ROWS, columns=names) if len(top))

        keys = {name: self._keys[name] for name in source.keys}
        columns = Columns(file.schema_arrow, file.metadata.num_rows, read_top, keys, self._options)
        choice, names = self._choose(columns), columns.names
        if choice.weight is None and "weight_type" in self._options:
            raise DataError("weight_type was given but no weights are read; name their column")
        used = {names[at]: at + 1 for at in (*choice.ends, choice.weight) if at is not None}
        read = [*used, *(names[attribute.column] for attribute in choice.attributes)]
        if repeated := [name for name in read if names.count(name) > 1]:
            raise DataError(f"more than one column is called {repeated[0]!r}; rename one")
        implied = {name: steps for name, steps in columns.ranges.items() if name in read}
        for name in columns.keys.keys() & read:
            if name not in self._key_types:
                self._key_types[name] = self._key_type(name, list(used)[:2], columns, file)
            implied[name] = pa.array([source.keys[name]], pa.binary()).cast(self._key_types[name])[
                0
            ]
        kinds = dict(zip(file.schema_arrow.names, file.schema_arrow.types, strict=True))
        kinds |= {name: getattr(value, "type", pa.int64()) for name, value in implied.items()}
        return FilePlan(
            source.path,
            [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)],
            used,
            [(names[a.column], self._typed(a, kinds[names[a.column]])) for a in choice.attributes],
            [number for number, name in enumerate(names, 1) if name not in read],
            implied,
            [f"{printable(source.path)}: {text}" for text in choice.warnings],
        )

    def _typed(self, attribute: AttributeChoice, kind: Any) -> AttributeChoice:
        own = attribute.type if attribute.is_type_given else _attribute_type(kind, attribute.type)
        return attribute._replace(type=self._attribute_types.setdefault(attribute.name, own))

    def _choose(self, columns: Columns) -> Choice:
        doubts = []
        for used in self._decided:
            source, target, weight = (*(_find(name, columns.names) for name in used), None)[:3]
            if source is not None and target is not None:
                return columns.like(source, target, weight)
            if source is not None or target is not None:
                doubts = [
                    f"an earlier file's ends are {used[0]!r} and {used[1]!r}, but it lacks one"
                ]
        choice = columns.choose()
        used = [columns.names[at] for at in (*choice.ends, choice.weight) if at is not None]
        self._decided.append(used)
        choice.warnings.extend(
            f"{doubt}, so {used[0]!r} and {used[1]!r} were taken; name the files' columns alike"
            for doubt in doubts
        )
        return choice

    def _key_type(self, name: str, ends: list[str], columns: Columns, file: Any) -> Any:
        """A folder's name has no type, so the values in all of them and the other end tell it."""
        import pyarrow as pa

        described = columns.described.get(name, {})
        written = f"{described.get('pandas_type')} {described.get('numpy_type')}"
        if name in ends:
            other = ends[1 - ends.index(name)]
            is_spelled = not all(map(_INTEGER.fullmatch, self._keys[name]))
            if self._options.get("bipartite"):
                are_names = is_spelled
            elif other in columns.keys:
                are_names = is_spelled or not all(map(_INTEGER.fullmatch, self._keys[other]))
            else:
                kind = (
                    pa.int64() if other in columns.ranges else file.schema_arrow.field(other).type
                )
                are_names = is_text(kind.value_type if pa.types.is_dictionary(kind) else kind)
            if (
                are_names
                or self._options.get("ids") == "names"
                or re.search("str|unicode", written)
            ):
                return pa.binary()
        for kind in (
            [pa.float64()] if "float" in written else [pa.int64(), pa.uint64(), pa.float64()]
        ):
            try:
                pa.array(self._keys[name], pa.binary()).cast(kind)
            except pa.ArrowInvalid:
                continue
            return kind
        return pa.binary()


def plan_files(files: Sequence[ParquetFile], options: Mapping[str, Any]) -> list[FilePlan]:
    """Plan the files that have rows, or else the first, which must still suit the options."""
    if unsuited := [name for name in _TEXT_OPTIONS if options.get(name, "auto") != "auto"]:
        raise UsageError(f"{unsuited[0]} is for text, and the input is Parquet")
    planner = _Planner(files, options)
    plans = []
    for source in files:
        with opened(source.path) as file:
            if file.metadata.num_rows > 0:
                plans.append(planner.plan(source, file))
    if not plans:
        with opened(files[0].path) as file:
            plans.append(planner.plan(files[0], file))
    plans[0].warnings[:0] = [warning for source in files for warning in source.warnings]
    return plans
