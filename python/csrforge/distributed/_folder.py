"""The output folder, which appears whole or not at all."""

import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .._errors import DataError

_OURS = re.compile(r"manifest\.json|labels\.csr|types\.csr|shard-\d+\.csr")


def shard_name(index: int) -> str:
    return f"shard-{index:05}.csr"


def _is_ours(folder: Path) -> bool:
    return folder.is_dir() and all(
        _OURS.fullmatch(path.name) or (path.name.count(":") == 2 and _is_ours(path))
        for path in folder.iterdir()
    )


def _require_replaceable(target: Path) -> None:
    if target.exists() and not _is_ours(target):
        raise DataError(
            f"{target}: it holds more than shards; name a new or empty folder", str(target)
        )


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A folder that the workers see too, and that is gone before the output appears."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        Path(scratch).chmod(folder.stat().st_mode)
        yield Path(scratch)


@contextmanager
def staged(output: str) -> Iterator[Path]:
    """A hidden folder beside the output, which takes its name at the end."""
    target = Path(output).resolve()
    staging = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    older = staging.with_suffix(".old")
    try:
        _require_replaceable(target)
        staging.mkdir()
    except OSError as error:
        raise DataError(f"{output}: cannot write: {error.strerror}", output) from error
    try:
        yield staging
        _require_replaceable(target)
        if target.exists():
            target.rename(older)
        staging.rename(target)
    finally:
        if older.exists() and not target.exists():
            older.rename(target)
        for leftover in (staging, older):
            shutil.rmtree(leftover, ignore_errors=True)
