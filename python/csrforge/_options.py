"""The command's options, spelled with underscores. None stands for the default."""

import inspect
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar, get_args

import numpy as np

from . import _core
from ._arrays import DeviceArray
from ._columns import Column, ids_of
from ._errors import UsageError

PathName = str | os.PathLike[str]
Function = TypeVar("Function", bound=Callable[..., Any])

LABEL_OPTIONS = ("labels", "source_labels", "destination_labels")


class BuildOptions(TypedDict, total=False):
    rows: Literal["destination", "source"] | None
    order: Literal["sorted", "input"] | None
    symmetrize: bool | None
    duplicates: Literal["keep", "first", "last", "sum", "min", "max", "mean"] | None
    drop_self_loops: bool | None
    edge_ids: bool | None
    ids: Literal["auto", "keep", "compact", "names"] | None
    base: int | None
    vertices: int | tuple[int, int] | None
    bipartite: bool | None
    # Each of these three is a path, or an array of ids or names.
    labels: Any
    source_labels: Any
    destination_labels: Any
    where: str | Sequence[str] | None
    order_by: str | None
    min_degree: int | tuple[int, int] | None
    largest_component: bool | None
    random_weights: tuple[int, int] | str | None
    reorder: Literal["degree", "random"] | None
    seed: int | None
    weight_type: Any
    index_width: Literal["auto", 32, 64] | None
    device: Any
    threads: int | None


class TableOptions(BuildOptions, total=False):
    source: int | str | None
    target: int | str | None
    weight: int | str | None


class ReadOptions(TableOptions, total=False):
    # `attribute` is the command's spelling of `attributes`.
    attributes: int | str | Sequence[int | str] | None
    attribute: int | str | Sequence[int | str] | None
    header: bool | None
    no_header: bool | None
    skip_rows: int | None
    delimiter: str | None
    input_format: str | None
    member: str | None


class ReadOptionsWithLimits(ReadOptions, total=False):
    memory_limit: int | str | None
    device_memory_limit: int | str | None
    temp_dir: PathName | None


class ConvertOptions(ReadOptionsWithLimits, total=False):
    output_format: str | None
    exact_labels: bool | None


def showing_options(function: Function) -> Function:
    """Make `help` and `inspect.signature` list each option, as editors do from the annotation."""
    signature = inspect.signature(function)
    *named, options = signature.parameters.values()
    named += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in get_args(options.annotation)[0].__annotations__.items()
    ]
    function.__signature__ = signature.replace(parameters=named)  # type: ignore[attr-defined]
    return function


def spell(name: str, value: Any) -> str:
    if name in ("vertices", "min_degree", "random_weights") and isinstance(value, tuple | list):
        return (":" if name == "random_weights" else "x").join(map(str, value))
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, type):  # Such as numpy.float32.
        return value.__name__
    # By name, for the sake of NumPy's own bool.
    return str(value).lower() if type(value).__name__.startswith("bool") else str(value)


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Collection) and not isinstance(value, str) else [value]


def given(options: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """The options that are set."""
    for name in options:
        if name not in known:
            nearest = _core.nearest_word(name, sorted(known))
            advice = (
                f"did you mean {nearest!r}?"
                if nearest
                else f"these are: {', '.join(sorted(known))}"
            )
            raise TypeError(f"{name!r} is not an option here; {advice}")
    found = {name: value for name, value in options.items() if value is not None}
    if "header" in found and found["header"] == found.get("no_header"):
        raise UsageError("header and no_header contradict each other")
    if "attributes" in found:
        found["attribute"] = [
            *_listed(found.pop("attributes")),
            *_listed(found.get("attribute", [])),
        ]
    return found


def _set_labels(parsed: _core.Options, name: str, values: Any) -> None:
    if name == "labels" and isinstance(values, tuple) and not any(map(np.isscalar, values)):
        # A bipartite graph's `labels` are such a pair.
        for side, labels in zip(LABEL_OPTIONS[1:], values, strict=False):
            if labels is not None:
                _set_labels(parsed, side, labels)
        return
    column = Column(values.numpy() if isinstance(values, DeviceArray) else values, name)
    labels = ids_of(column, as_names=False, threads=0)
    parsed.set_labels(labels, name != "destination_labels", name != "source_labels")


def parse(**options: Any) -> _core.Options:
    parsed = _core.Options()
    for name, value in options.items():
        if value is None:
            continue
        if name in LABEL_OPTIONS and not is_path(value):
            _set_labels(parsed, name, value)
            continue
        if name in (*LABEL_OPTIONS, "temp_dir") and "\0" in spell(name, value):
            raise UsageError(f"{name} holds a zero byte, which no path can")
        for one in _listed(value) if name in ("attribute", "where") else [value]:
            parsed.set(name.replace("_", "-"), os.fsencode(spell(name, one)))
    return parsed
