"""What runs on the workers. Tasks exchange NumPy arrays, which Dask sends without pickling.

Every task gives the same result each time, so Dask may run it again when a worker is lost.
"""

import functools
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from .. import _core
from .._arrays import to_numpy
from .._errors import DataError, InputWarning, ResourceError
from .._executors import executor_for
from .._options import parse
from .._parquet import ParquetEdges
from .._parquet_plan import FilePlan

Options = Mapping[str, Any]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
# The sources, the destinations, and the columns by their names, all as NumPy arrays.
Edges = tuple[Any, Any, dict[str, Any]]
# The ids and None, or the names' bytes and their offsets.
Ids = list[Any]
# A part's entries, and what it adds to the summary's counts.
Made = tuple[Edges, dict[str, int]]


@functools.cache
def _can_use_gpu() -> bool:
    try:
        executor_for("cuda:0")
    except ResourceError as error:
        if _core.has_gpu():
            import distributed

            # This reaches the client, unlike a plain warning on the worker.
            distributed.warn(f"a worker runs on its CPU: {error}", InputWarning)
        return False
    return True


def _on_best_device(
    task: Callable[Concatenate[_core.Executor, Options, Arguments], Result],
) -> Callable[Concatenate[Options, Arguments], Result]:
    @functools.wraps(task)
    def run(options: Options, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        parsed = parse(**options)
        # Dask runs a task on each of a worker's threads already.
        threads = parsed.threads or 1
        if parsed.device is None and _can_use_gpu():
            try:
                return task(executor_for("cuda:0", threads), options, *args, **kwargs)
            except ResourceError:
                executor_for("cuda:0", threads).release_memory()
        return task(executor_for(parsed.device or "cpu", threads), options, *args, **kwargs)

    return run


def _ours(arrays: Sequence[Any]) -> Any:
    host = executor_for("cpu")
    # What Dask has received may lie at any address.
    aligned = (a if a is None else np.require(a, requirements="A") for a in arrays)
    return tuple(a if a is None else _core.Tensor(a).flatten(host, [0]) for a in aligned)


def _our_ids(ids: Ids | None) -> Any:
    return ids and _core.Labels(*_ours(ids))


def _numpys(arrays: Sequence[_core.Array | None]) -> list[Any]:
    return [array and to_numpy(array) for array in arrays]


def _numpy_ids(ids: _core.Labels | None) -> Any:
    return ids and _numpys([ids.values, ids.name_offsets])


def _our_edges(edges: Edges) -> Any:
    sources, destinations, columns = edges
    values = _ours(list(columns.values()))
    return (*_ours([sources, destinations]), list(zip(columns, values, strict=True)))


def _numpy_edges(edges: Any, convert: Callable[[_core.Array], Any] = to_numpy) -> Edges:
    sources, destinations, columns = edges
    return convert(sources), convert(destinations), {name: convert(a) for name, a in columns}


def _numpy_part(part: Any, **more_facts: Any) -> dict[str, Any]:
    edges, names, facts = part
    facts = json.loads(facts) | more_facts
    return {"edges": _numpy_edges(edges), "names": [_numpy_ids(n) for n in names], "facts": facts}


@_on_best_device
def read_bytes(
    executor: _core.Executor,
    options: Options,
    path: str,
    span: tuple[int, int],
    lines_before: int,
    precedent: str | None,
) -> dict[str, Any]:
    return _numpy_part(
        _core.read_bytes(executor, path, *span, lines_before, precedent, parse(**options))
    )


@_on_best_device
def read_row_groups(
    executor: _core.Executor, options: Options, plan: FilePlan, groups: range
) -> dict[str, Any]:
    edges = ParquetEdges([plan], options, groups)
    try:
        part = _core.read_table(executor, edges.batches(None), parse(**options))
    except DataError as error:
        raise edges.located(error) from None
    return _numpy_part(part, **edges.summary())


@_on_best_device
def unite(executor: _core.Executor, _options: Options, ids: Sequence[Ids]) -> Any:
    return _numpy_ids(_core.unite(executor, [_our_ids(some) for some in ids]))


def ids_of_part(options: Options, part: Mapping[str, Any], sides: Sequence[int]) -> Any:
    return unite(options, [part["names"][side] or [part["edges"][side], None] for side in sides])


@_on_best_device
def number(
    executor: _core.Executor, options: Options, plan: str, side: int, ids: Ids
) -> dict[str, Any]:
    numbers, labels = _core.number(executor, plan, side, _our_ids(ids), parse(**options))
    count = labels.name_offsets.size - 1 if labels.name_offsets else labels.values.size
    return {"numbers": to_numpy(numbers), "labels": _numpy_ids(labels), "count": count}


@_on_best_device
def make_entries(
    executor: _core.Executor,
    _options: Options,
    plan: str,
    part: Mapping[str, Any],
    vocabularies: Sequence[tuple[Ids, Any]],
    first_edge: int,
) -> Made:
    entries, loops, filtered = _core.make_entries(
        executor,
        plan,
        _our_edges(part["edges"]),
        [_our_ids(names) for names in part["names"]],
        [(_our_ids(ids), *_ours([numbers])) for ids, numbers in vocabularies],
        first_edge,
    )
    return _numpy_edges(entries), {"self_loops_dropped": loops, "edges_filtered": filtered}


def sample_rows(plan: str, made: Made, stride: int) -> tuple[Any, int, dict[str, int]]:
    """Return a row from each `stride` entries, the number of entries, and the summary's counts."""
    entries, counts = made
    size = len(entries[0])
    rows = _core.sample_rows(plan, _our_edges(entries), -(-size // stride))
    return np.array(rows, np.int64), size, counts


@_on_best_device
def split(
    executor: _core.Executor, _options: Options, plan: str, made: Made, rows: list[int]
) -> list[list[Edges]]:
    ranges = _core.split(executor, plan, _our_edges(made[0]), rows)
    # Each range gets copies, so that its memory goes as soon as its own shard is built.
    return [[_numpy_edges(batch, lambda a: to_numpy(a).copy()) for batch in of] for of in ranges]


@_on_best_device
def build_shard(
    executor: _core.Executor,
    _options: Options,
    plan: str,
    entries: Sequence[Sequence[Edges]],
    rows: tuple[int, int],
    categories: Sequence[Ids | None],
    path: str,
) -> int:
    batches = [_our_edges(batch) for of_part in entries for batch in of_part]
    return _core.build_shard(
        executor, plan, batches, *rows, [_our_ids(c) for c in categories], path
    )


def finish_folder(
    _options: Options,
    plan: str,
    shards: Sequence[tuple[str, int, int, int]],
    labels: Sequence[Ids | None],
    folder: str,
) -> None:
    # A worker that was killed leaves the file that it was writing.
    for unfinished in Path(folder).glob(".*.tmp"):
        unfinished.unlink()
    infos = [_core.ShardInfo(*shard) for shard in shards]
    sides = [_our_ids(side) for side in labels]
    _core.finish_folder(executor_for("cpu"), plan, infos, sides, folder)


def no_ids(*, are_names: bool) -> Ids:
    return (
        [np.zeros(0, np.uint8), np.zeros(1, np.int64)]
        if are_names
        else [np.zeros(0, np.int64), None]
    )
