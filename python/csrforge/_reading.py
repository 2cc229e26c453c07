"""Graphs from files."""

import json
import os
import time
from collections.abc import Iterable
from functools import partial
from typing import Any, Unpack

from . import _core
from ._errors import DataError, UsageError, warn_of
from ._executors import executor_for
from ._graph import Graph
from ._options import (
    ConvertOptions,
    PathName,
    ReadOptions,
    ReadOptionsWithLimits,
    given,
    parse,
    showing_options,
)
from ._parquet import ParquetEdges
from ._parquet_files import parquet_files
from ._parquet_job import open_reader
from ._parquet_plan import plan_files
from ._progress import Progress, reporting


def path_list(paths: PathName | Iterable[PathName]) -> list[str]:
    single = isinstance(paths, str | bytes | os.PathLike)
    return [os.fsdecode(path) for path in ([paths] if single else paths)]  # type: ignore[arg-type, union-attr]


@showing_options
def read(
    path_or_paths: PathName | Iterable[PathName],
    *,
    progress: Progress | bool | None = None,
    **options: Unpack[ReadOptionsWithLimits],
) -> Graph:
    """Read anything that `csrforge convert` reads, or Parquet. Several files are one list.

    With `device="auto"`, the default, the faster device works and the graph ends in host memory.
    `progress` is True for a tqdm bar, or a function of (stage, done, total) that may raise.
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
    with reporting(progress) as report:
        if files:
            edges = ParquetEdges(plan_files(files, chosen), chosen)
            try:
                graph, text = _core.read_batches(executor, edges.batches(report), parsed, report)
            except DataError as error:
                raise edges.located(error) from error.__cause__
            built, found = json.loads(text), edges.summary()
            summary = built | found | {"warnings": found["warnings"] + built["warnings"]}
        else:
            graph, text = _core.read(
                None if executor.device == "cpu" else executor, paths, parsed, report
            )
            summary = json.loads(text)
    summary["warnings"] = warn_of(summary["warnings"])
    return Graph(graph, parsed.threads, summary)


@showing_options
def convert(
    path_or_paths: PathName | Iterable[PathName],
    output: PathName,
    *,
    progress: Progress | bool | None = None,
    **options: Unpack[ConvertOptions],
) -> dict[str, Any]:
    """Do what `csrforge convert` does, and return the summary that its `--json` prints.

    Unlike `read` and then `save`, this can convert a graph that is larger than the memory.
    """
    chosen = given(options, ConvertOptions.__optional_keys__)
    started = time.perf_counter()
    parsed, paths = parse(**chosen), path_list(path_or_paths)
    with reporting(progress) as report:
        open_parquet = partial(open_reader, paths, chosen, report)
        text, device = _core.convert(paths, os.fsdecode(output), parsed, open_parquet, report)
    summary: dict[str, Any] = json.loads(text) | {"device": device}
    summary["seconds"] = time.perf_counter() - started
    summary["warnings"] = warn_of(summary["warnings"])
    return summary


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
