"""The call that runs a job: its options, its cluster and its folder."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from .. import _core
from .._errors import UsageError, warn_of, worded
from .._options import KEYWORDS, LABEL_OPTIONS, PathName, given, is_path, parse, showing_options
from .._reading import path_list
from .._vertex_tables import with_table_read
from ._folder import scratch_in, staged
from ._job import build_shards, read_inputs
from ._schema import build_schema
from ._tasks import Options

if TYPE_CHECKING:
    from .._keywords import FilesOptions

_PART_BYTES = 256 << 20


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
    or more if they would pass 2^26 edges. A schema gives a folder of shards for each relation.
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
    if "edge_type" in chosen:
        raise worded(
            "Dask builds all the relations of a schema; leave out `.edge_type`", UsageError
        )
    with (
        staged(path_list(output_dir)[0]) as folder,
        scratch_in(folder) as scratch,
        ExitStack() as stack,
    ):
        if "vertex_table" in chosen:
            chosen = with_table_read(chosen, also_files=True)
            chosen["labels"].save(scratch / "vertices.csr")
            chosen["labels"] = str(scratch / "vertices.csr")
        if any(path.lower().endswith(".toml") for path in paths):
            return build_schema(
                lambda: _connected(client, stack),
                paths,
                chosen,
                folder,
                scratch,
                shards,
                part_bytes,
            )
        parse(**chosen)
        client = _connected(client, stack)
        return build_shards(client, read_inputs(client, paths, chosen, part_bytes), folder, shards)
