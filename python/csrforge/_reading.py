"""Graphs from files."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

from . import _core
from ._errors import UsageError, warn_of
from ._executors import executor_for
from ._graph import Graph
from ._options import KEYWORDS, PathName, given, parse, showing_options
from ._progress import Progress, reporting
from ._typed import TypedGraph, typed_result
from ._vertex_tables import with_table_read

if TYPE_CHECKING:
    from ._keywords import LimitsOptions, OutputOptions


def path_list(paths: PathName | Iterable[PathName]) -> list[str]:
    single = isinstance(paths, str | bytes | os.PathLike)
    return [os.fsdecode(path) for path in ([paths] if single else paths)]  # type: ignore[arg-type, union-attr]


@showing_options(_core.Scope.limits)
def read(
    path_or_paths: PathName | Iterable[PathName],
    *,
    progress: Progress | bool | None = None,
    **options: Unpack[LimitsOptions],
) -> Graph | Any:
    """Read anything that `csrforge convert` reads. Several files are one list.

    A schema or another typed input gives a `TypedGraph`, unless `edge_type` picks one relation.

    With `device="auto"`, the default, the faster device works and the graph ends in host memory.
    `progress` is True for a tqdm bar, or a function of (stage, done, total) that may raise.
    """
    chosen = with_table_read(given(options, KEYWORDS[_core.Scope.limits]))
    parsed = parse(**chosen)
    device = parsed.device or "cpu"
    executor = None if device == "cpu" else executor_for(device, parsed.threads)
    if executor and (limits := chosen.keys() - KEYWORDS[_core.Scope.files]):
        raise UsageError(f"{min(limits)} cannot apply to a graph that stays on the GPU")
    paths = path_list(path_or_paths)
    with reporting(progress) as report:
        if result := _core.read_typed(executor, paths, parsed, report):
            typed = typed_result(result, parsed)
            assert typed.summary is not None
            typed.summary["warnings"] = warn_of(typed.summary["warnings"])
            return typed
        graph, text = _core.read(executor, paths, parsed, report)
    summary = json.loads(text)
    summary["warnings"] = warn_of(summary["warnings"])
    return Graph(graph, parsed.threads, summary)


@showing_options(_core.Scope.output)
def convert(
    path_or_paths: PathName | Iterable[PathName],
    output: PathName,
    *,
    progress: Progress | bool | None = None,
    **options: Unpack[OutputOptions],
) -> dict[str, Any]:
    """Do what `csrforge convert` does, and return the summary that its `--json` prints.

    Unlike `read` and then `save`, this can convert a graph that is larger than the memory.
    """
    chosen = with_table_read(given(options, KEYWORDS[_core.Scope.output]))
    started = time.perf_counter()
    parsed, paths = parse(**chosen), path_list(path_or_paths)
    with reporting(progress) as report:
        text, device = _core.convert(paths, os.fsdecode(output), parsed, report)
    summary: dict[str, Any] = json.loads(text) | {"device": device}
    summary["seconds"] = time.perf_counter() - started
    summary["warnings"] = warn_of(summary["warnings"])
    return summary


def load(
    path: PathName, *, device: Any = "cpu", verify: bool = True, threads: int = 0
) -> Graph | Any:
    """Open a `.csr` file. On the CPU its arrays are the file, mapped copy-on-write.

    A file of several relations gives a `TypedGraph`.
    `verify=False` skips the checks of the arrays, so that nothing is read until it is used.
    """
    executor = executor_for(parse(device=device).device or "cpu", threads)
    if typed := _core.load_typed(executor, os.fsdecode(path), verify):
        return TypedGraph(typed, threads)
    return Graph(_core.load(executor, os.fsdecode(path), verify), threads)


def load_shard(
    folder: PathName, index: int, *, device: Any = "cpu", verify: bool = True, threads: int = 0
) -> Graph:
    """As `load`, for one shard of a folder. Its row r is the whole graph's row `first_row + r`."""
    executor = executor_for(parse(device=device).device or "cpu", threads)
    graph, first_row = _core.load_shard(executor, os.fsdecode(folder), index, verify)
    return Graph(graph, threads, first_row=first_row)
