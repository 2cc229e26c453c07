"""Measures a command by running it under launcher.py. Every `convert` goes through here."""

import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors.numpy import load_file

from .results import BenchError


@dataclass
class Run:
    milliseconds: float
    peak_bytes: int = 0
    bytes_from_storage: int = 0
    output: str = ""
    messages: str = ""


def launch(*words: object) -> Run:
    launcher = sys.executable, "-S", Path(__file__).with_name("launcher.py")
    done = subprocess.run(list(map(str, (*launcher, *words))), capture_output=True, text=True)
    if done.returncode != 0:
        raise BenchError(done.stderr.strip() or f"{words[0]} ended with status {done.returncode}")
    # The launcher's figures are the last line, after whatever the command itself printed.
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    milliseconds, peak, read = figures.split()
    return Run(float(milliseconds), int(peak), int(read), output, done.stderr)


@dataclass
class Conversion(Run):
    # The output's first bytes. Those of a .csr file hold its arrays' checksums.
    header: bytes = b""
    output_bytes: int = 0

    @property
    def summary(self) -> Any:
        """Only a run with --json has one."""
        return json.loads(self.output)

    @property
    def timings(self) -> dict[str, float]:
        stages = re.findall(r"^ +(\w+) +([\d.]+) ms$", self.messages, re.M)
        return {stage: float(taken) / 1e3 for stage, taken in stages}


def convert(program: Path, output: Path, *words: object, keeps: bool = False) -> Conversion:
    """Unless it `keeps` them, the output and the files beside it are removed again."""
    output.unlink(missing_ok=True)
    run = launch(program, "convert", *words, "--timings", "--quiet", "-o", output)
    with output.open("rb") as file:
        conversion = Conversion(
            **vars(run), header=file.read(4096), output_bytes=output.stat().st_size
        )
    for written in [] if keeps else list(output.parent.glob(f"{output.name}*")):
        written.unlink()
    return conversion


def stored_arrays(program: Path, output: Path, *words: object) -> dict[str, Any]:
    convert(program, output, *words, keeps=True)
    return dict(load_file(output))
