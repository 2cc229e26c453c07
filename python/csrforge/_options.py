"""The library's table of options, as keywords. None stands for the default."""

import inspect
import os
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from . import _core
from ._arrays import DeviceArray
from ._columns import column_of
from ._errors import UsageError

PathName = str | os.PathLike[str]
Function = TypeVar("Function", bound=Callable[..., Any])

KEYWORDS = {scope: _core.keywords(scope) for scope in _core.Scope}
_OPTIONS = KEYWORDS[_core.Scope.output]
LABEL_OPTIONS = [name for name in _OPTIONS if name.endswith("labels")]


def showing_options(scope: _core.Scope) -> Callable[[Function], Function]:
    """Make `help` and `inspect.signature` list each option, as editors do from the stub."""

    def show(function: Function) -> Function:
        signature = inspect.signature(function)
        *named, options = signature.parameters.values()
        named += [
            options.replace(
                name=name, kind=options.KEYWORD_ONLY, default=None, annotation=option.annotation
            )
            for name, option in KEYWORDS[scope].items()
        ]
        function.__signature__ = signature.replace(parameters=named)  # type: ignore[attr-defined]
        return function

    return show


def spell(value: Any, joiner: str = "") -> bytes:
    return os.fsencode(_spell(joiner, value))


def _spell(joiner: str, value: Any) -> str:
    if isinstance(value, tuple | list):
        return joiner.join(map(str, value))
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, type):  # Such as numpy.float32.
        return value.__name__
    # By name, for the sake of NumPy's own bool.
    return str(value).lower() if type(value).__name__.startswith("bool") else str(value)


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def listed(value: Any) -> list[Any]:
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
    return {name: value for name, value in options.items() if value is not None}


def _set_labels(parsed: _core.Options, name: str, values: Any) -> None:
    if hasattr(values, "_checked"):
        if name != "labels":
            raise UsageError(f"{name} takes one side's labels; a whole graph goes to labels")
        parsed.set_numbering(values.to("cpu")._checked())
        return
    if name == "labels" and isinstance(values, tuple) and not any(map(np.isscalar, values)):
        # A bipartite graph's `labels` are such a pair.
        for side, labels in zip(("source_labels", "destination_labels"), values, strict=False):
            if labels is not None:
                _set_labels(parsed, side, labels)
        return
    column = column_of(values.numpy() if isinstance(values, DeviceArray) else values, name)
    if name == "reorder_by":
        parsed.set_order(column.ids())
    else:
        parsed.set_labels(column.ids(), name != "destination_labels", name != "source_labels")


def parse(**options: Any) -> _core.Options:
    """The result may be shared with other calls, and must not be changed."""
    if all(type(value) in (str, int, bool, type(None)) for value in options.values()):
        return _parse_plain(**options)
    return _parse(options)


# A training loop builds each batch with the same options.
@lru_cache(maxsize=64, typed=True)
def _parse_plain(**options: Any) -> _core.Options:
    return _parse(options)


def _parse(options: Mapping[str, Any]) -> _core.Options:
    parsed = _core.Options()
    # `no_header` and its like come last, since each must find an option that contradicts it.
    for name, value in sorted(options.items(), key=lambda item: item[0].startswith("no_")):
        option = _OPTIONS[name]
        if value is None:
            continue
        if option.takes_labels and not is_path(value):
            _set_labels(parsed, name, value)
            continue
        if name == "edge_type" and not isinstance(value, str):
            value = ":".join(value)
        for one in listed(value) if option.repeats else [value]:
            text = spell(one, option.joiner)
            if b"\0" in text and (
                option.takes_labels or "PathLike" in option.annotation or name == "vertex_table"
            ):
                raise UsageError(f"{name} holds a zero byte, which no path can")
            parsed.set(option.name, text)
    return parsed
