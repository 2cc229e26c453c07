"""What runs on the workers. Tasks exchange the library's arrays, which travel as NumPy's.

Every task gives the same result each time, so Dask may run it again when a worker is lost.
"""

import functools
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from .. import _core
from .._errors import InputWarning, ResourceError
from .._executors import executor_for
from .._options import parse

Options = Mapping[str, Any]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@functools.cache
def _can_use_gpu() -> bool:
    try:
        executor_for("cuda:0")
    except ResourceError as error:
        if _core.has_gpu():
            import distributed

            # Dask's warning reaches the client, unlike a plain warning on the worker.
            distributed.warn(f"a worker runs on its CPU: {error}", InputWarning)
        return False
    return True


def _on_best_device(
    task: Callable[Concatenate[_core.Executor, _core.Options, Arguments], Result],
) -> Callable[Concatenate[Options, Arguments], Result]:
    @functools.wraps(task)
    def run(options: Options, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        parsed = parse(**options)
        # Dask runs a task on each of a worker's threads already.
        threads = parsed.threads or 1
        if parsed.device is None and _can_use_gpu():
            try:
                return task(executor_for("cuda:0", threads), parsed, *args, **kwargs)
            except ResourceError:
                executor_for("cuda:0", threads).release_memory()
        return task(executor_for(parsed.device or "cpu", threads), parsed, *args, **kwargs)

    return run


@_on_best_device
def read(executor: _core.Executor, options: _core.Options, reader: str, *place: Any) -> Any:
    """`reader` is `read_bytes` or `read_groups`. Give the edges, their names, and the facts."""
    edges, names, facts = getattr(_core, reader)(executor, *place, options)
    return {"edges": edges, "names": names, "facts": json.loads(facts)}


@_on_best_device
def unite(executor: _core.Executor, _options: _core.Options, ids: Sequence[Any]) -> _core.Labels:
    return _core.unite(executor, ids)


def ids_of_part(options: Options, part: Mapping[str, Any], sides: Sequence[int]) -> _core.Labels:
    return unite(options, [part["names"][at] or _core.Labels(part["edges"][at]) for at in sides])


@_on_best_device
def number(
    executor: _core.Executor, options: _core.Options, facts: str, side: int, ids: Any
) -> Any:
    numbers, labels = _core.number(executor, options, facts, side, ids)
    return {"numbers": numbers, "labels": labels, "count": labels.size}


@_on_best_device
def make_entries(
    executor: _core.Executor, options: _core.Options, facts: str, part: Any, *rest: Any
) -> Any:
    """Give a part's entries, and the loops dropped and the edges filtered and skipped."""
    return _core.make_entries(executor, options, facts, part["edges"], part["names"], *rest)


def sample_rows(options: Options, facts: str, made: Any, stride: int) -> tuple[Any, ...]:
    """Give a row from each `stride` entries, the number of entries, and the other counts."""
    size = made[0][0].size
    return _core.sample_rows(parse(**options), facts, made[0], -(-size // stride)), size, *made[1:]


@_on_best_device
def split(
    executor: _core.Executor, options: _core.Options, facts: str, made: Any, rows: list[int]
) -> Any:
    return _core.split(executor, options, facts, made[0], rows)


@_on_best_device
def build_shard(
    executor: _core.Executor, options: _core.Options, facts: str, entries: Any, *rest: Any
) -> int:
    batches = [batch for of_part in entries for batch in of_part]
    return _core.build_shard(executor, options, facts, batches, *rest)


def finish_folder(options: Options, facts: str, shards: Any, labels: Any, folder: str) -> None:
    # A worker that was killed leaves the file that it was writing.
    for unfinished in Path(folder).glob(".*.tmp"):
        unfinished.unlink()
    infos = [_core.ShardInfo(*shard) for shard in shards]
    _core.finish_folder(executor_for("cpu"), parse(**options), facts, infos, labels, folder)


def turned_round(part: Mapping[str, Any]) -> dict[str, Any]:
    (sources, destinations, columns), names = part["edges"], part["names"]
    return {"edges": (destinations, sources, columns), "names": [names[1], names[0], *names[2:]]}
