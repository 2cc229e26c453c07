"""A schema's job: read every table once, number each set, and then build each relation."""

import copy
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import _core
from .._errors import DataError, UsageError, worded
from .._options import listed
from . import _tasks
from ._job import Inputs, build_shards, read_inputs, unite
from ._reading import Part

_FOR_ALL = {"rows", "order", "edge_ids", "index_width", "device", "threads"}
# As the library numbers them in a part's facts.
_NAMES, _UNSIGNED_MARK = 2, 2

EdgeType = tuple[str, str, str]


def _labels(kind: EdgeType, files: dict[str, Path]) -> dict[str, Any]:
    source, destination = (str(files[end]) if end in files else None for end in kind[::2])
    if kind[0] == kind[2]:
        return {"bipartite": False, "labels": source}
    return {"bipartite": True, "source_labels": source, "destination_labels": destination}


def _ids_in(client: Any, name: str, relations: dict[EdgeType, Inputs], options: Any) -> Any:
    ends = [
        (part, sides)
        for kind, inputs in relations.items()
        if (sides := [side for side in (0, 1) if kind[2 * side] == name])
        for parts in inputs.parts
        for part in parts
        if part.facts["result"]["edges"] > 0
    ]
    kinds = {part.facts["result"]["declared"]["ids"][sides[0]] == _NAMES for part, sides in ends}
    if len(kinds) > 1 or any(part.facts["result"]["marks"] & _UNSIGNED_MARK for part, _ in ends):
        raise DataError(
            f'the ids of {name!r} are not all int64 or all names; give that set ids = "names"'
        )
    return unite(client, options, ends, are_names=True in kinds).result()


def _turned_round(client: Any, inputs: Inputs) -> Inputs:
    def turned(part: Part) -> Part:
        facts = copy.deepcopy(part.facts)
        facts["largest_ids"].reverse()
        facts["result"]["declared"]["ids"].reverse()
        return Part(client.submit(_tasks.turned_round, part.future), facts)

    def other_end(found: re.Match[str]) -> str:
        return "target" if found[1] == "source" else "source"

    tests = listed(inputs.options.get("where", []))
    where = [re.sub(r"^\s*(source|target)(?=\s*[<>=!])", other_end, test) for test in tests]
    parts = [list(map(turned, parts)) for parts in inputs.parts]
    return Inputs(inputs.paths, parts, inputs.options | ({"where": where} if where else {}))


def build_schema(
    connect: Callable[[], Any],
    paths: list[str],
    options: dict[str, Any],
    folder: Path,
    scratch: Path,
    shards: int | None,
    part_bytes: int,
) -> dict[str, Any]:
    if len(paths) > 1 or options.keys() - _FOR_ALL:
        raise worded(
            "a schema is the only input, and takes only the options for the layout", UsageError
        )
    schema = paths[0]
    names, planned = _core.plan_schema(schema)
    all_files = {name: scratch / f"{at}.csr" for at, name in enumerate(names)}
    files = {
        name: file for name, file in all_files.items() if _core.save_set(schema, name, None, file)
    }

    client = connect()
    relations: dict[EdgeType, Inputs] = {}
    for (source, name, destination), tables, reverse, keys in planned:
        kind = (source, name, destination)
        own = {
            key.replace("-", "_"): texts if len(texts) != 1 else texts[0]
            for key, texts in keys.items()
        }
        shared = {
            key: value for key, value in options.items() if key != "order" or "order_by" not in own
        }
        relations[kind] = read_inputs(
            client, list(map(str, tables)), shared | own | _labels(kind, files), part_bytes
        )
        if reverse:
            relations[destination, reverse, source] = _turned_round(client, relations[kind])
    for name in all_files.keys() - files.keys():
        _core.save_set(schema, name, _ids_in(client, name, relations, options), all_files[name])

    summaries = {}
    for kind, inputs in sorted(relations.items()):
        inputs.options |= _labels(kind, all_files)
        (own_folder := folder / ":".join(kind)).mkdir()
        summaries[own_folder.name] = build_shards(client, inputs, own_folder, shards)
    _core.finish_types(schema, all_files, folder)
    totals = {key: sum(own[key] for own in summaries.values()) for key in ("num_edges", "shards")}
    warnings = list(dict.fromkeys(text for own in summaries.values() for text in own["warnings"]))
    return totals | {"warnings": warnings, "relations": summaries}
