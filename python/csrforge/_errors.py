import warnings
from collections.abc import Iterable
from typing import NoReturn


class Error(Exception):
    """The base of csrforge's own exceptions. Messages spell options as the command's flags."""


class DataError(Error, ValueError):
    """Bad data or failed I/O. `path` and `line` (from 1) are None where they do not apply."""

    def __init__(self, message: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.path = path
        self.line = line


class UsageError(Error, ValueError):
    """Arguments that no data could satisfy."""


class ResourceError(Error, RuntimeError):
    """No usable GPU, a fault on it, or too little memory."""


class InputWarning(UserWarning):
    """A graph was read or written, but perhaps not as was meant."""


def warn_of(messages: Iterable[str]) -> None:
    """To be called from a public function."""
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=3)


def refuse_row(name: str, row: int, fault: str) -> NoReturn:
    raise DataError(f"row {row} (counting from 0) of {name} {fault}; correct or drop that row")
