"""The package's exceptions and warnings."""

import warnings
from collections.abc import Iterable

from . import _core


class Error(Exception):
    """The base of csrforge's own exceptions."""

    # The library sets this to the message with its options spelled as flags.
    _for_command: str | None = None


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


def for_command(error: BaseException) -> str:
    """The error's message as a command prints it."""
    return getattr(error, "_for_command", None) or str(error)


def worded(message: str, kind: type[Error] = DataError) -> Error:
    """Make an error whose message names options as the library's do, between backquotes."""
    error = kind(_core.spell_options(message, _core.FrontEnd.python))
    error._for_command = _core.spell_options(message, _core.FrontEnd.command)
    return error


def warn_of(messages: Iterable[str]) -> list[str]:
    """Give the library's warnings to a public function's caller, and return them as given."""
    spelled = [_core.spell_options(message, _core.FrontEnd.python) for message in messages]
    for message in spelled:
        warnings.warn(message, InputWarning, stacklevel=3)
    return spelled
