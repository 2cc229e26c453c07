"""The output folder, which appears whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import _core


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A folder that the workers see too, and that is gone before the output appears."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        Path(scratch).chmod(folder.stat().st_mode)
        yield Path(scratch)


@contextmanager
def staged(output: str) -> Iterator[Path]:
    """A hidden folder beside the output, which takes its name at the end."""
    staging = _core.stage_folder(output)
    try:
        yield staging
        _core.publish_folder(staging, output)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
