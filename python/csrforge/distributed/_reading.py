"""Sharing the inputs out among tasks."""

from dataclasses import dataclass
from itertools import pairwise
from operator import getitem
from pathlib import Path
from typing import Any

from .. import _core
from .._errors import DataError
from .._executors import executor_for
from .._options import parse
from . import _tasks
from ._tasks import Options

_LONGEST_ROW = 16 << 20


@dataclass
class Part:
    """Edges that stay on a worker, and what it found in them."""

    future: Any
    facts: dict[str, Any]


def _started(client: Any, *arguments: Any) -> tuple[Any, Any]:
    future = client.submit(_tasks.read, *arguments, pure=False)
    return future, client.submit(getitem, future, "facts")


def _precedents(paths: list[str], options: Options) -> list[str | None]:
    """For each input, the kinds of id and the columns' types that an earlier one has decided on."""
    for index, path in enumerate(paths):
        if precedent := _core.probe(executor_for("cpu", 1), path, parse(**options)):
            return [None] * (index + 1) + [precedent] * (len(paths) - index - 1)
    return [None] * len(paths)


class _TextFile:
    def __init__(
        self, client: Any, options: Options, path: str, precedent: str | None, part_bytes: int
    ) -> None:
        self._client, self._options, self._path, self._precedent = client, options, path, precedent
        size = Path(path).stat().st_size
        self._spans = [(at, at + part_bytes) for at in range(0, max(size, 1), part_bytes)]
        self._tasks = [self._start(span, 0) for span in self._spans]

    def _start(self, span: tuple[int, int], lines: int) -> tuple[Any, Any]:
        return _started(
            self._client, self._options, "read_bytes", self._path, *span, lines, self._precedent
        )

    def parts(self) -> list[Part]:
        parts: list[Part] = []
        lines = 0
        while self._tasks:
            (future, facts), span = self._tasks.pop(0), self._spans.pop(0)
            try:
                part = Part(future, facts.result())
                lines += part.facts["result"]["last_line"] or 0
            except DataError:
                part = self._read_again(span, lines)
                lines = part.facts["result"]["last_line"]
            parts.append(part)
        return parts

    def _read_again(self, span: tuple[int, int], lines: int) -> Part:
        """Now that its first line's number is known. A quoted line break may also cross its end."""
        fault_line, fault_end = None, span[1]
        while True:
            future, facts = self._start(span, lines)
            try:
                return Part(future, facts.result())
            except DataError as error:
                if error.line != fault_line:
                    fault_line, fault_end = error.line, span[1]
                if not self._spans or error.line is None or span[1] - fault_end > _LONGEST_ROW:
                    raise
            ends = [end for _, end in self._spans if end - span[1] <= span[1] - span[0]] or [
                self._spans[0][1]
            ]
            span = (span[0], ends[-1])
            del self._spans[: len(ends)], self._tasks[: len(ends)]


def read_text(client: Any, options: Options, paths: list[str], part_bytes: int) -> list[list[Part]]:
    """Each input's parts. The error raised is the first in the input."""
    for path in paths:
        if not Path(path).is_file():
            raise DataError(
                f"{path}: every input must be a file that all the workers can read", path
            )
    precedents = _precedents(paths, options)
    files = [
        _TextFile(client, options, *pair, part_bytes)
        for pair in zip(paths, precedents, strict=True)
    ]
    return [file.parts() for file in files]


def _row_groups(group_rows: list[int], part_bytes: int) -> list[tuple[int, int]]:
    starts, size = [0], 0
    for group, rows in enumerate(group_rows):
        if size >= part_bytes:
            starts.append(group)
            size = 0
        # About what its rows would take as text.
        size += 16 * rows
    return list(pairwise([*starts, len(group_rows)]))


def read_parquet(
    client: Any, options: Options, files: list[Any], part_bytes: int
) -> list[list[Part]]:
    started = [
        [
            _started(client, options, "read_groups", path, plan, *groups)
            for groups in _row_groups(group_rows, part_bytes)
        ]
        for path, _, plan, group_rows in files
    ]
    return [[Part(future, facts.result()) for future, facts in file] for file in started]
