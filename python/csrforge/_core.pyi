import enum
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

_Progress = Callable[[str, int, int], object] | None

version: str
cuda_architectures: str

class FrontEnd(enum.Enum):
    command = 0
    python = 1

def spell_options(message: str, front_end: FrontEnd, /) -> str: ...
def nearest_word(word: str, known: Sequence[str], /) -> str | None: ...
def has_gpu() -> bool: ...

class Executor:
    def __init__(
        self, device: str, threads: int, shares_memory: Executor | None = None
    ) -> None: ...
    device: str
    stream: int
    def release_memory(self) -> None: ...

class Options:
    device: str | None
    threads: int
    def set(self, name: str, text: bytes, /) -> None: ...
    def set_labels(self, labels: Labels, of_sources: bool, of_destinations: bool, /) -> None: ...

class Tensor:
    def __init__(self, source: Any) -> None: ...
    dtype: str
    shape: list[int]
    def select(self, axis: int, index: int, /) -> Tensor: ...
    def flatten(self, executor: Executor, order: Sequence[int], /) -> Array: ...

class Array:
    size: int
    dtype: str
    device: str
    pointer: int
    def export(self, shape: Sequence[int], /) -> Any: ...
    def to_host(self, executor: Executor, /) -> Array: ...
    def copy(self, executor: Executor, /) -> Array: ...

class Labels:
    def __init__(self, values: Array, name_offsets: Array | None = None) -> None: ...
    values: Array
    name_offsets: Array | None

class Attribute:
    def __init__(
        self, name: str, values: Array, is_time: bool = False, categories: Labels | None = None
    ) -> None: ...
    name: str
    values: Array
    is_time: bool
    categories: Labels | None

class EdgeColumns:
    def __init__(
        self,
        sources: Labels,
        destinations: Labels,
        weights: Array | None,
        attributes: Sequence[Attribute],
        tested: Sequence[Attribute],
        /,
    ) -> None: ...

class Graph:
    def __init__(
        self,
        properties: dict[str, Any],
        offsets: Array,
        indices: Array,
        weights: Array | None,
        edge_ids: Array | None,
        source_labels: Labels | None,
        destination_labels: Labels | None,
        attributes: Sequence[Attribute],
        /,
    ) -> None: ...
    attributes: list[Attribute]
    order_by: str
    offsets: Array
    indices: Array
    weights: Array | None
    edge_ids: Array | None
    source_labels: Labels | None
    destination_labels: Labels | None
    num_sources: int
    num_destinations: int
    base: int
    bipartite: bool
    symmetric: bool
    unique: bool
    rows: Literal["destination", "source"]
    order: Literal["sorted", "input", "attribute"]
    def to_host(self, executor: Executor, /) -> Graph: ...
    def copy(self, executor: Executor, /) -> Graph: ...
    def with_columns(self, weights: Array | None, edge_ids: Array | None, /) -> Graph: ...
    def recheck(self, executor: Executor, /) -> Graph: ...
    def transpose(self, executor: Executor, /) -> Graph: ...
    def rebuild(self, executor: Executor, options: Options, /) -> Graph: ...
    def duplicate_edges(self, executor: Executor, /) -> int: ...
    def stats(self, executor: Executor, structure: bool, /) -> str: ...

class Reduction(enum.Enum):
    sum = 0
    min = 1
    max = 2
    mean = 3

def build(
    executor: Executor,
    sources: Array,
    destinations: Array,
    weights: Array | None,
    attributes: Sequence[Attribute],
    options: Options,
    /,
) -> Graph: ...
def read(
    executor: Executor | None, inputs: Sequence[str], options: Options, progress: _Progress, /
) -> tuple[Graph, str]: ...
def read_batches(
    executor: Executor, batches: Iterator[EdgeColumns], options: Options, progress: _Progress, /
) -> tuple[Graph, str]: ...
def find_table_layout(
    names: Sequence[str], rows: Sequence[Sequence[str]], options: Options, /
) -> tuple[int, int, int | None, list[str], list[tuple[int, str, bool, str, bool]]]: ...
def parse_texts(texts: Labels, type: str, /) -> tuple[Array, int | None]: ...
def convert(
    inputs: Sequence[str],
    output: str,
    options: Options,
    open: Callable[[], object],
    progress: _Progress,
    /,
) -> tuple[str, str]: ...
def save(
    executor: Executor, graph: Graph, path: str, options: Options, progress: _Progress, /
) -> list[str]: ...
def run_command(words: list[bytes], /) -> int: ...
def load(executor: Executor, path: str, verify: bool, /) -> Graph: ...
def subgraph(executor: Executor, graph: Graph, vertices: Array, /) -> Graph: ...
def degrees(executor: Executor, graph: Graph, direction: str, /) -> Array: ...
def vertex_statistics(
    executor: Executor, graph: Graph, direction: str, /
) -> list[Array | None]: ...
def to_coo(executor: Executor, graph: Graph, /) -> tuple[Array, Array]: ...
def components(executor: Executor, graph: Graph, /) -> Array: ...
def core_numbers(executor: Executor, graph: Graph, /) -> Array: ...
def triangles(executor: Executor, graph: Graph, /) -> Array: ...
def bincount(executor: Executor, ids: Array, bins: int, /) -> Array: ...
def exclusive_scan(executor: Executor, values: Array, /) -> Array: ...
def row_offsets(executor: Executor, ids: Array, rows: int, /) -> Array: ...
def unique(
    executor: Executor, values: Array, inverse: bool, counts: bool, /
) -> tuple[Array, Array | None, Array | None]: ...
def segmented_reduce(
    executor: Executor, values: Array, offsets: Array, reduction: Reduction, /
) -> Array: ...
def reduce_equal(
    executor: Executor, values: Array, count: int, length: int, reduction: Reduction, /
) -> Array: ...

_Edges = tuple[Array, Array, list[tuple[str, Array]]]
_Names = Sequence[Labels | None]
_Part = tuple[_Edges, _Names, str]

class ShardInfo:
    def __init__(self, file: str, first_row: int, num_rows: int, num_edges: int, /) -> None: ...

def load_shard(
    executor: Executor, folder: str, index: int, verify: bool, /
) -> tuple[Graph, int]: ...
def probe(executor: Executor, path: str, options: Options, /) -> str | None: ...
def read_bytes(
    executor: Executor,
    path: str,
    begin: int,
    end: int,
    lines_before: int,
    precedent: str | None,
    options: Options,
    /,
) -> _Part: ...
def read_table(
    executor: Executor, batches: Iterator[EdgeColumns], options: Options, /
) -> _Part: ...
def make_plan(
    inputs: Sequence[str], facts: Sequence[Sequence[str]], options: Options, /
) -> str: ...
def unite(executor: Executor, ids: Sequence[Labels], /) -> Labels: ...
def number(
    executor: Executor, plan: str, side: int, ids: Labels, options: Options, /
) -> tuple[Array, Labels]: ...
def make_entries(
    executor: Executor,
    plan: str,
    edges: _Edges,
    names: _Names,
    vocabularies: Sequence[tuple[Labels, Array]],
    first_edge: int,
    /,
) -> tuple[_Edges, int, int]: ...
def sample_rows(plan: str, entries: _Edges, count: int, /) -> list[int]: ...
def choose_rows(sample: Sequence[int], shards: int, /) -> list[int]: ...
def split(
    executor: Executor, plan: str, entries: _Edges, rows: Sequence[int], /
) -> list[list[_Edges]]: ...
def build_shard(
    executor: Executor,
    plan: str,
    entries: Sequence[_Edges],
    first_row: int,
    end_row: int,
    categories: _Names,
    path: str,
    /,
) -> int: ...
def finish_folder(
    host: Executor,
    plan: str,
    shards: Sequence[ShardInfo],
    labels: _Names,
    folder: str,
    /,
) -> None: ...
