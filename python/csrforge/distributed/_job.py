"""One graph's job: read parts, number the vertices, sample the rows, split, build the shards."""

import json
import math
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import getitem
from pathlib import Path
from typing import Any

import numpy as np

from .. import _core
from .._arrays import from_numpy
from .._errors import DataError
from .._options import parse
from . import _tasks
from ._reading import Part, read_parquet, read_text
from ._tasks import Options

_SHARD_ENTRIES = 1 << 26
# A shard then differs from the mean by about 1.5%.
_SAMPLES_PER_SHARD = 4096
_UNION_WIDTH = 4


@dataclass
class Inputs:
    """Files that have been read, with the options that they were read with."""

    paths: list[str]
    parts: list[list[Part]]
    options: dict[str, Any]


def read_inputs(client: Any, paths: list[str], options: Options, part_bytes: int) -> Inputs:
    chosen = dict(options)
    for name, texts in _core.options_for_exports(paths, parse(**chosen)).items():
        chosen.pop("attributes" if name == "attribute" else name, None)
        chosen[name.replace("-", "_")] = texts if name == "attribute" else texts[0]
    files = _core.plan_parts(paths, parse(**chosen))
    if not files:
        return Inputs(paths, read_text(client, chosen, paths, part_bytes), chosen)
    if others := set(range(len(paths))) - {file[1] for file in files}:
        other = paths[min(others)]
        raise DataError(f"{other}: it is not Parquet, unlike the other inputs", other)
    return Inputs(
        [str(file[0]) for file in files], read_parquet(client, chosen, files, part_bytes), chosen
    )


def unite(
    client: Any, options: Options, ends: list[tuple[Part, list[int]]], *, are_names: bool
) -> Any:
    """Give the distinct ids on these sides of these parts, as a future."""
    ids = [
        client.submit(_tasks.ids_of_part, options, part.future, sides, pure=False)
        for part, sides in ends
    ]
    ids = ids or [client.submit(_no_ids, are_names=are_names)]
    while len(ids) > 1:
        groups = (ids[at : at + _UNION_WIDTH] for at in range(0, len(ids), _UNION_WIDTH))
        ids = [client.submit(_tasks.unite, options, group, pure=False) for group in groups]
    return ids[0]


def build_shards(client: Any, inputs: Inputs, folder: Path, shards: int | None) -> dict[str, Any]:
    """Return the summary. The inputs' parts are taken, so that their memory goes early."""
    job = _Job(client, inputs.options, inputs.paths, inputs.parts)
    inputs.parts = []
    entries = job.make_entries()
    needed = math.ceil(job.summary["edges_read"] / _SHARD_ENTRIES)
    rows = job.choose_rows(entries, shards or max(1, needed, sum(client.nthreads().values())))
    job.build(entries, rows, folder)
    return job.summary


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
            ends = [(part, [0, 1]) for part in self._parts]
            ids = unite(client, options, ends, are_names=False).result()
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
        are_names = sides[0] >= 2 or self.summary["ids"] == "names"
        return unite(
            self._client,
            self._options,
            [(part, sides) for part in self._parts],
            are_names=are_names,
        )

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
                str(folder / _core.shard_name(index)),
            )
            for index, span in enumerate(pairwise(rows))
        ]
        del split
        # The shards are awaited in order, so that the error is the one a single machine raises.
        sizes = [shard.result() for shard in shards]
        listed = [
            (_core.shard_name(at), rows[at], rows[at + 1] - rows[at], size)
            for at, size in enumerate(sizes)
        ]
        self._submit(_tasks.finish_folder, plan, listed, self._labels, str(folder)).result()
        self.summary["duplicates_merged"] -= sum(sizes)
        self.summary |= dict(
            zip(("num_sources", "num_destinations"), self._numbering["counts"], strict=True)
        )
        self.summary |= {"num_edges": sum(sizes), "shards": len(sizes)}
