"""Graphs from files and from arrays."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from . import _core
from ._arrays import Imported, common_device, device_of, host_array, imported
from ._attributes import attribute_of
from ._columns import Column, ids_of, weights_of
from ._errors import DataError, UsageError, warn_of
from ._executors import executor_for
from ._graph import Graph
from ._options import (
    LABEL_OPTIONS,
    BuildOptions,
    PathName,
    Progress,
    ReadOptions,
    ReadOptionsWithLimits,
    given,
    parse,
    spell,
)
from ._parquet import ParquetEdges
from ._parquet_files import parquet_files
from ._parquet_plan import plan_files


def path_list(paths: PathName | Iterable[PathName]) -> list[str]:
    single = isinstance(paths, str | bytes | os.PathLike)
    return [os.fsdecode(path) for path in ([paths] if single else paths)]  # type: ignore[arg-type, union-attr]


def read(
    path_or_paths: PathName | Iterable[PathName],
    *,
    progress: Progress | None = None,
    **options: Unpack[ReadOptionsWithLimits],
) -> Graph:
    """Read anything that `csrforge convert` reads, or Parquet. Several files are one list.

    With `device="auto"`, the default, the faster device works and the graph ends in host memory.
    `progress(stage, done, total)` may raise to cancel.
    """
    chosen = given(options, ReadOptionsWithLimits.__optional_keys__)
    parsed = parse(**chosen)
    paths = path_list(path_or_paths)
    executor = executor_for(parsed.device or "cpu", parsed.threads)
    files = parquet_files(paths)
    if (limits := chosen.keys() - ReadOptions.__optional_keys__) and (
        files or executor.device != "cpu"
    ):
        raise UsageError(
            f"{min(limits)} cannot apply to Parquet, or to a graph that stays on the GPU"
        )
    if files:
        edges = ParquetEdges(plan_files(files, chosen), chosen)
        try:
            graph, text = _core.read_batches(executor, edges.batches(progress), parsed, progress)
        except DataError as error:
            raise edges.located(error) from error.__cause__
        built, found = json.loads(text), edges.summary()
        summary = built | found | {"warnings": found["warnings"] + built["warnings"]}
    else:
        graph, text = _core.read(
            None if executor.device == "cpu" else executor, paths, parsed, progress
        )
        summary = json.loads(text)
    summary["warnings"] = warn_of(summary["warnings"])
    return Graph(graph, parsed.threads, summary)


def _split_pairs(pairs: Any, threads: int) -> tuple[Any, Any]:
    if hasattr(pairs, "columns"):
        raise UsageError("pass a table's two columns, as sources and destinations")
    source = None if device_of(pairs) == "cpu" else imported(pairs, "the edges", threads)
    if source is None:
        pairs = host_array(pairs, "the edges")
    shape = tuple(source.tensor.shape if source else pairs.shape)
    if len(shape) != 2 or 2 not in shape:
        raise UsageError(f"edges alone must have the shape (2, m) or (m, 2), not {shape}")
    if source is None:
        return (pairs[0], pairs[1]) if shape[0] == 2 else (pairs[:, 0], pairs[:, 1])
    ends = [source.tensor.select(shape.index(2), end) for end in (0, 1)]
    return Imported(ends[0], source.executor), Imported(ends[1], source.executor)


def build(
    sources: Any,
    destinations: Any = None,
    weights: Any = None,
    *,
    attributes: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **options: Unpack[BuildOptions],
) -> Graph:
    """Build the graph of the edges `sources[i] -> destinations[i]`, by default where they are.

    Each is an array that speaks DLPack, a list, or a pandas or Arrow column; ids may be strings.
    `sources` alone may hold both ends, with the shape (2, m) or (m, 2). Integer ids are kept as
    vertex numbers unless `ids` says otherwise, and weights keep their type. `attributes` gives
    further columns by their names: numbers, times, or text, which becomes a category.
    """
    chosen = given(options, BuildOptions.__optional_keys__)
    parsed = parse(**chosen)
    threads = parsed.threads
    attributes = {} if attributes is None else attributes
    if not hasattr(attributes, "items"):
        raise UsageError("attributes takes a dict from names to arrays")
    home = common_device([sources, destinations, weights, *(a for _, a in attributes.items())])
    executor = executor_for(parsed.device or home, threads)
    if home not in ("cpu", executor.device):
        raise UsageError(f"the arrays are on {home}; build there, then move the graph with to()")
    if destinations is None:
        sources, destinations = _split_pairs(sources, threads)
    ends = [
        ids_of(Column(values, name), as_names=chosen.get("ids") == "names", threads=threads)
        for values, name in ((sources, "sources"), (destinations, "destinations"))
    ]
    if weights is not None:
        wanted = spell("weight_type", chosen.get("weight_type", "auto"))
        weight_type = None if wanted == "auto" else wanted
        weights = weights_of(Column(weights, "weights"), weight_type=weight_type, threads=threads)

    further = [
        attribute_of(str(name), Column(values, f"the attribute {name!r}"), None, threads)
        for name, values in attributes.items()
    ]

    has_names = any(end.name_offsets for end in ends)
    if not has_names and chosen.keys().isdisjoint({"ids", *LABEL_OPTIONS}):
        parsed.set("ids", b"keep")
    is_signed = all(end.values.dtype != "uint64" for end in ends)
    if is_signed and not has_names and chosen.keys().isdisjoint({"base", *LABEL_OPTIONS}):
        if progress:
            progress("build", 0, 1)
        graph = _core.build(executor, ends[0].values, ends[1].values, weights, further, parsed)
    else:
        batches = iter([_core.EdgeColumns(ends[0], ends[1], weights, further, [])])
        graph, _ = _core.read_batches(executor, batches, parsed, progress)
    if progress:
        progress("build", 1, 1)
    return Graph(graph, threads)


def load(path: PathName, *, device: Any = "cpu", verify: bool = True, threads: int = 0) -> Graph:
    """Open a `.csr` file. On the CPU its arrays are the file, mapped copy-on-write.

    `verify=False` skips the checks of the arrays, so that nothing is read until it is used.
    """
    executor = executor_for(parse(device=device).device or "cpu", threads)
    return Graph(_core.load(executor, os.fsdecode(path), verify), threads)


def load_shard(
    folder: PathName, index: int, *, device: Any = "cpu", verify: bool = True, threads: int = 0
) -> Graph:
    """As `load`, for one shard of a folder. Its row r is the whole graph's row `first_row + r`."""
    executor = executor_for(parse(device=device).device or "cpu", threads)
    graph, first_row = _core.load_shard(executor, os.fsdecode(folder), index, verify)
    return Graph(graph, threads, first_row=first_row)
