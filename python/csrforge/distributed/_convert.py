"""The job: read parts, number the vertices, sample the rows, split by them, build the shards."""

from __future__ import annotations

import json
import logging
import math
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import accumulate, pairwise
from operator import getitem
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from .. import _core
from .._arrays import from_numpy
from .._errors import DataError, UsageError, warn_of, worded
from .._options import KEYWORDS, LABEL_OPTIONS, PathName, given, is_path, parse, showing_options
from .._reading import path_list
from . import _tasks
from ._folder import shard_name, staged
from ._reading import Part, read_parquet, read_text
from ._tasks import Options

if TYPE_CHECKING:
    from .._keywords import FilesOptions

_PART_BYTES = 256 << 20
_SHARD_ENTRIES = 1 << 26
# A shard then differs from the mean by about 1.5%.
_SAMPLES_PER_SHARD = 4096
_UNION_WIDTH = 4


def _no_ids(*, are_names: bool) -> _core.Labels:
    if not are_names:
        return _core.Labels(from_numpy(np.zeros(0, np.int64)))
    return _core.Labels(from_numpy(np.zeros(0, np.uint8)), from_numpy(np.zeros(1, np.int64)))


class _Job:
    def __init__(
        self, client: Any, options: Options, paths: list[str], inputs: list[list[Part]]
    ) -> None:
        self._client = client
        self._options = options
        facts = [[json.dumps(part.facts) for part in parts] for parts in inputs]
        self._plan = json.loads(_core.join_facts(paths, facts, parse(**options), None))
        self._parts = [
            part for parts in inputs for part in parts if part.facts["result"]["edges"] > 0
        ]
        if self._plan["needs_ids"]:
            ids = self._unite([0, 1]).result()
            self._plan = json.loads(_core.join_facts(paths, facts, parse(**options), ids))
        self._numbering = self._plan["numbering"]
        # The ends' labels come first, and then each column's categories.
        last_side = max([1, *(side for sides in self._numbering["sets"] for side in sides)])
        self._labels: list[Any] = [None] * (last_side + 1)
        self.summary: dict[str, Any] = self._plan.pop("summary")

    def _submit(self, task: Any, *arguments: Any) -> Any:
        return self._client.submit(task, self._options, *arguments, pure=False)

    def _item(self, future: Any, key: Any) -> Any:
        return self._client.submit(getitem, future, key)

    def _unite(self, sides: list[int]) -> Any:
        ids = [self._submit(_tasks.ids_of_part, part.future, sides) for part in self._parts]
        ids = ids or [_no_ids(are_names=sides[0] >= 2 or self.summary["ids"] == "names")]
        while len(ids) > 1:
            groups = (ids[at : at + _UNION_WIDTH] for at in range(0, len(ids), _UNION_WIDTH))
            ids = [self._submit(_tasks.unite, group) for group in groups]
        return ids[0]

    def _number(self, sides: list[int]) -> tuple[Any, Any]:
        """Return the ids of those sides, and their vertex numbers."""
        ids = self._unite(sides)
        numbered = self._submit(_tasks.number, json.dumps(self._plan), sides[0], ids)
        for side in sides:
            if side < 2:
                self._numbering["counts"][side] = self._item(numbered, "count").result()
            self._labels[side] = self._item(numbered, "labels")
        return ids, self._item(numbered, "numbers")

    def make_entries(self) -> list[Any]:
        vocabularies = [self._number(sides) for sides in self._numbering["sets"]]
        parts, self._parts = self._parts, []
        positions = accumulate((part.facts["result"]["edges"] for part in parts), initial=0)
        plan = json.dumps(self._plan)
        labels = self._labels if self._options.get("where") else []
        return [
            self._submit(_tasks.make_entries, plan, part.future, vocabularies, labels, position)
            for part, position in zip(parts, positions, strict=False)
        ]

    def choose_rows(self, entries: list[Any], shards: int) -> list[int]:
        """Return where each shard starts, and where the last ends."""
        stride = max(1, self.summary["edges_read"] // (shards * _SAMPLES_PER_SHARD))
        plan = json.dumps(self._plan)
        tasks = [self._submit(_tasks.sample_rows, plan, made, stride) for made in entries]
        samples = self._client.gather(tasks)
        counts = ("duplicates_merged", "self_loops_dropped", "edges_filtered", "edges_skipped")
        for at, key in enumerate(counts, 1):
            self.summary[key] += sum(sampled[at] for sampled in samples)
        if self.summary["edges_filtered"] == self.summary["edges_read"] > 0:
            self.summary["warnings"].append("no edge passes the tests of `.where`")
        sample = [row for sampled in samples for row in sampled[0]]
        side = 0 if self._options.get("rows") == "source" else 1
        return [0, *_core.choose_rows(sample, shards), self._numbering["counts"][side]]

    def build(self, entries: list[Any], rows: list[int], folder: Path) -> None:
        plan = json.dumps(self._plan)
        split = [self._submit(_tasks.split, plan, made, rows[1:-1]) for made in entries]
        entries.clear()
        shards = [
            self._submit(
                _tasks.build_shard,
                plan,
                [self._item(ranges, index) for ranges in split],
                *span,
                [None, None, *self._labels[2:]],
                str(folder / shard_name(index)),
            )
            for index, span in enumerate(pairwise(rows))
        ]
        del split
        # The shards are awaited in order, so that the error is the one a single machine raises.
        sizes = [shard.result() for shard in shards]
        listed = [
            (shard_name(at), rows[at], rows[at + 1] - rows[at], size)
            for at, size in enumerate(sizes)
        ]
        self._submit(_tasks.finish_folder, plan, listed, self._labels, str(folder)).result()
        self.summary["duplicates_merged"] -= sum(sizes)
        self.summary |= dict(
            zip(("num_sources", "num_destinations"), self._numbering["counts"], strict=True)
        )
        self.summary |= {"num_edges": sum(sizes), "shards": len(sizes)}


def _connected(client: Any, stack: ExitStack) -> Any:
    try:
        import distributed
    except ImportError as error:
        raise ImportError("this needs Dask: pip install 'csrforge[distributed]'") from error
    if client is None:
        client = stack.enter_context(
            distributed.LocalCluster(
                host="127.0.0.1",
                dashboard_address=None,
                # Workers would print a traceback for each error that is raised here anyway.
                silence_logs=logging.CRITICAL,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            )
        )
    return (
        client
        if isinstance(client, distributed.Client)
        else stack.enter_context(distributed.Client(client, set_as_default=False))
    )


@showing_options(_core.Scope.files)
def convert(
    inputs: PathName | Iterable[PathName],
    output_dir: PathName,
    client: Any = None,
    *,
    shards: int | None = None,
    part_bytes: int = _PART_BYTES,
    **options: Unpack[FilesOptions],
) -> dict[str, Any]:
    """Build the inputs' graph as a folder of shards, and return the summary.

    `client` is a Dask client or a scheduler's address; without one, a local cluster is started.
    All the workers must see the inputs and the folder under the same paths. Each task reads about
    `part_bytes` of input. There are up to `shards` shards: by default one for each worker thread,
    or more if they would pass 2^26 edges.
    """
    summary = run_job(inputs, output_dir, client, options, shards, part_bytes)
    summary["warnings"] = warn_of(summary["warnings"])
    return summary


def run_job(
    inputs: PathName | Iterable[PathName],
    output_dir: PathName,
    client: Any,
    options: Options,
    shards: int | None = None,
    part_bytes: int = _PART_BYTES,
) -> dict[str, Any]:
    """Do the work of `convert`, and leave the summary's warnings for the caller to spell."""
    chosen = given(options, KEYWORDS[_core.Scope.files])
    parsed = parse(**chosen)
    whole = KEYWORDS[_core.Scope.whole_graph]
    if refused := [f"`.{name}`" for name in whole if chosen.get(name, False) is not False]:
        advice = "build the shards without that, and then convert their folder with it"
        raise worded(f"Dask cannot do {' or '.join(refused)}; {advice}", UsageError)
    if min(part_bytes, 1 if shards is None else shards) < 1:
        raise UsageError("shards and part_bytes must be at least 1")
    for name in LABEL_OPTIONS:
        if is_path(chosen.get(name)):
            chosen[name] = str(Path(chosen[name]).absolute())
    paths = [str(Path(path).absolute()) for path in _core.expand_patterns(path_list(inputs))]
    if not paths:
        raise UsageError("no input was named")
    for name, texts in _core.options_for_exports(paths, parsed).items():
        chosen.pop("attributes" if name == "attribute" else name, None)
        chosen[name.replace("-", "_")] = texts if name == "attribute" else texts[0]
    files = _core.plan_parts(paths, parse(**chosen))
    if files and (others := set(range(len(paths))) - {file[1] for file in files}):
        other = paths[min(others)]
        raise DataError(f"{other}: it is not Parquet, unlike the other inputs", other)
    with staged(path_list(output_dir)[0]) as folder, ExitStack() as stack:
        client = _connected(client, stack)
        job = _Job(
            client,
            chosen,
            [str(file[0]) for file in files] or paths,
            read_parquet(client, chosen, files, part_bytes)
            if files
            else read_text(client, chosen, paths, part_bytes),
        )
        entries = job.make_entries()
        needed = math.ceil(job.summary["edges_read"] / _SHARD_ENTRIES)
        rows = job.choose_rows(entries, shards or max(1, needed, sum(client.nthreads().values())))
        job.build(entries, rows, folder)
    return job.summary
