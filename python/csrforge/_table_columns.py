"""Choosing the ends and the weight among the columns of a Parquet file or a table in memory.

The library's rules for text decide. They go by position where names do not help, but a column that
pandas holds as an index, or that a folder's name holds, has no one position. So the rules are tried
with such columns behind the others and ahead of them, and a warning says where both could be meant.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any, NamedTuple

from . import _core
from ._errors import DataError
from ._options import parse

# The rules look at no more than this.
SAMPLE_ROWS, _SAMPLE_COLUMNS = 200, 64
# In fewer rows than this, an end may well have no value twice.
_TELLING_ROWS = 10
_ROLES = ("source", "target", "weight")
_UNNAMED_INDEX = re.compile(r"__index_level_\d+__|__null_dask_index__")
_WHOLE = re.compile(r"[+-]?\d+(\.0*)?")
_FRACTION = re.compile(r"[+-]?\d*\.\d+(e[+-]?\d+)?", re.IGNORECASE)


class AttributeChoice(NamedTuple):
    """A column that becomes an attribute, or that `where` only tests."""

    column: int
    name: str
    is_stored: bool
    # Unless the options gave it, this is the type that the first rows would have as text.
    type: str
    is_type_given: bool


@dataclass(frozen=True)
class Choice:
    """Columns are counted from 0."""

    ends: tuple[int, int]
    weight: int | None
    warnings: list[str]
    attributes: list[AttributeChoice]


def as_text(column: Any) -> list[str]:
    """Give each value as a text file would hold it, as far as the rules for columns care."""
    import pyarrow as pa

    if pa.types.is_temporal(column.type):  # Only the kind matters, and a zone may be unknown here.
        return ["1970-01-01"] * len(column)
    return [
        value.decode(errors="replace") if isinstance(value, bytes) else str(value)
        for value in ("" if value is None else value for value in column.to_pylist())
    ]


def _mention(ends: tuple[int, int]) -> str:
    return f"`.source = {ends[0] + 1}` and `.target = {ends[1] + 1}`"


class Columns:
    """A file's columns: those stored, then any index that is a range, then its folders' keys."""

    def __init__(
        self,
        schema: Any,
        num_rows: int,
        read_top: Callable[[list[str]], Any],
        keys: Mapping[str, Sequence[bytes]],
        options: Mapping[str, Any],
    ) -> None:
        """`read_top` gives the first rows. `keys` has each key's values in all the files."""
        self._schema, self._num_rows, self._read_top, self._options = (
            schema,
            num_rows,
            read_top,
            options,
        )
        pandas = schema.pandas_metadata or {}
        levels = pandas.get("index_columns", [])
        # These include the keys, in the order of the frame that was written.
        self.described = {c.get("field_name", c["name"]): c for c in pandas.get("columns", [])}
        unnamed = [n for n in schema.names if n in levels and n.startswith("__index_level_")]
        if len(unnamed) >= 2 and len(schema.names) + len(keys) - len(unnamed) < 2:
            unnamed = []  # Nothing but the index can hold the ends.
        asked = [options.get(role) for role in _ROLES]
        self._stored = [n for n in schema.names if n not in unnamed or n in asked]
        # pandas stores evenly spaced integers as no more than their range.
        self.ranges = {
            str(level["name"]): values
            for level in levels
            if isinstance(level, dict) and level["name"] not in (None, *self._stored, *keys)
            if len(values := range(level["start"], level["stop"], level["step"])) == num_rows
        }
        self.keys = {name: values for name, values in keys.items() if name not in self._stored}
        self.names = [*self._stored, *self.ranges, *self.keys]
        self._index = [
            at
            for at, name in enumerate(self.names)
            if name in levels or name in self.ranges or _UNNAMED_INDEX.fullmatch(name)
        ]
        self._plain = [at for at in range(len(self._stored)) if at not in self._index]
        self._sample: list[list[str]] = [[] for _ in self.names]

    def like(self, source: int, target: int, weight: int | None) -> Choice:
        """Take the columns that an earlier file has decided on."""
        numbers = {"source": source + 1, "target": target + 1}
        if weight is not None:
            numbers["weight"] = weight + 1
        return replace(self._apply(range(len(self.names)), **numbers), warnings=[])

    def choose(self) -> Choice:
        self._take_sample()
        everything = range(len(self.names))
        loose = [at for at in everything if at not in self._plain]
        shown = " and ".join(repr(self.names[at]) for at in loose)
        try:
            usual = self._apply(everything)
        except DataError:
            if not loose or not (plain := self._attempt(self._plain)):
                raise
            ends, doubt = plain.ends, f"{shown} went unused; pass {_mention(plain.ends)} to confirm"
        else:
            likely = self._likely_ends(loose) if loose else []
            if likely in ([], [usual.ends]):
                return usual
            ends, doubt = likely[0], ""
            if len(likely) > 1:
                doubt = (
                    f"{shown} may stand before the other columns or after them, and "
                    f"{self._show(ends)} were taken as source and target; pass {_mention(ends)} "
                    f"to confirm, or {_mention(likely[1])} for {self._show(likely[1])}"
                )
        choice = self._apply(everything, source=ends[0] + 1, target=ends[1] + 1)
        return replace(choice, warnings=[doubt, *choice.warnings]) if doubt else choice

    def _show(self, ends: tuple[int, int]) -> str:
        return " and ".join(repr(self.names[at]) for at in ends)

    def _take_sample(self) -> None:
        import pyarrow as pa

        if self._num_rows == 0:
            return
        flat = [
            name
            for name in self._stored[:_SAMPLE_COLUMNS]
            if self._stored.count(name) == 1
            and not pa.types.is_nested(self._schema.field(name).type)
        ]
        top = self._read_top(flat)
        texts = {name: as_text(top[name]) for name in flat}
        texts |= {name: list(map(str, steps[: len(top)])) for name, steps in self.ranges.items()}
        # One file has only one value of a key, which would make it look like no end.
        for name, values in self.keys.items():
            texts[name] = [
                value.decode(errors="replace") for value in islice(cycle(values or [b""]), len(top))
            ]
        self._sample = [texts.get(name, [""] * len(top)) for name in self.names]

    def _apply(self, order: Sequence[int], **changes: Any) -> Choice:
        """Apply the rules to these columns, as if they stood in this order."""
        options = {**self._options, **changes}
        if list(order) != list(range(len(self.names))):
            # Another order is only tried to find the ends, and would misplace numbered columns.
            options |= {"attribute": None, "where": None}
        for role in _ROLES:
            number = str(options.get(role))
            if number.isdecimal() and int(number) - 1 in order:
                options[role] = order.index(int(number) - 1) + 1
            elif number.isdecimal() and len(order) < len(self.names):
                raise DataError(f"column {number} is not among these")
        source, target, weight, warnings, attributes = _core.find_table_layout(
            [self.names[at] for at in order],
            list(zip(*(self._sample[at] for at in order), strict=True)),
            parse(**options),
        )
        ends = order[source], order[target]
        further = [AttributeChoice(*attribute) for attribute in attributes]
        return Choice(ends, None if weight is None else order[weight], warnings, further)

    def _attempt(self, order: Sequence[int]) -> Choice | None:
        try:
            # This silences the warnings that are about the graph and not about its columns.
            return self._apply(order, symmetrize=True)
        except DataError:
            return None

    def _could_be_ends(self, choice: Choice) -> bool:
        columns = [self._sample[at] for at in choice.ends]
        are_whole = [all(map(_WHOLE.fullmatch, values)) for values in columns]
        if any(
            not whole and all(map(_FRACTION.fullmatch, values))
            for whole, values in zip(are_whole, columns, strict=True)
        ):
            return False
        may_differ = self._options.get("bipartite") or self._options.get("ids") == "names"
        return bool(may_differ) or are_whole[0] == are_whole[1]

    def _shared_values(self, choice: Choice) -> int:
        return len({*self._sample[choice.ends[0]]} & {*self._sample[choice.ends[1]]})

    def _likely_ends(self, loose: list[int]) -> list[tuple[int, int]]:
        """Give the ends with the loose columns behind and ahead, the likelier first."""
        behind = self._attempt(self._plain + loose)
        if len(self._plain) >= 2 and any(_UNNAMED_INDEX.fullmatch(n) for n in self.names):
            loose = [at for at in loose if not _UNNAMED_INDEX.fullmatch(self.names[at])]
        index = [at for at in loose if at in self._index]
        rest = [at for at in loose if at not in index] + self._plain
        is_known = all(self.names[at] in self.described for at in rest) or not self.keys
        if is_known and self.keys:
            rest.sort(key=lambda at: list(self.described).index(self.names[at]))
        ahead = self._attempt(index + rest)

        if not (behind and ahead) or behind.ends == ahead.ends:
            return [choice.ends for choice in (behind, ahead) if choice][:1]
        if not self._could_be_ends(ahead) or len(ahead.warnings) > len(behind.warnings):
            return [behind.ends]
        if not self._could_be_ends(behind) or (is_known and {*behind.ends} & {*loose}):
            return [ahead.ends]
        lead = self._shared_values(ahead) - self._shared_values(behind)
        labels = self._sample[ahead.ends[0]]
        is_unique = index == [ahead.ends[0]] and len({*labels}) == len(labels)
        labels_rows = is_unique and (len(labels) >= _TELLING_ROWS or lead == 0)
        if is_known and lead >= 0 and not labels_rows:
            return [ahead.ends, behind.ends]
        return [behind.ends, ahead.ends]
