"""Every figure of docs/performance.md and docs/scaling.md, by the section that holds it."""

from . import kernels, limits, reordering, tables, typed, whole_command

SECTIONS = {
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
    "reductions": kernels.reductions,
    "limits": limits.memory_limits,
    "dask": limits.dask,
}
