"""Every figure of docs/performance.md and docs/scaling.md, by the section that holds it."""

from . import batches, kernels, limits, reordering, tables, typed, waiting, whole_command

SECTIONS = {
    "waiting": waiting.waiting,
    "devices": waiting.device_choice,
    "text": kernels.text,
    "compressed": whole_command.compressed,
    "command": whole_command.other_inputs,
    "webgraph": whole_command.webgraph,
    "tables": tables.tables,
    "typed": typed.typed,
    "attributes": kernels.attributes,
    "structure": kernels.structure,
    "reordering": reordering.reordering,
    "build": kernels.build,
    "python": batches.python,
    "reductions": kernels.reductions,
    "limits": limits.memory_limits,
    "largest": limits.largest,
    "dask": limits.dask,
}
