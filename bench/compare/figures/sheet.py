"""The figures measured so far, and the two ways in which csrforge is timed for them."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .. import native
from ..launching import Conversion, convert
from ..report import escaped, row
from ..results import BenchError, Results, Times
from ..subjects import Subject
from ..wording import describe_hardware, figure
from .inputs import Inputs

EARLIER = "the earlier csrforge"


@dataclass
class Figure:
    section: str
    work: str
    contender: str
    milliseconds: float
    note: str = ""


@dataclass
class Sheet:
    # The program under test is called csrforge. Another build may stand beside it.
    programs: dict[str, Path]
    inputs: Inputs
    results: Results
    repeats: int
    # The folder for outputs and spills.
    scratch: Path
    webgraph: Path | None
    skipped: list[str]
    # Runs the comparison that bench/run makes for one graph.
    compare: Callable[[Subject, list[str]], None]
    section: str = ""
    figures: list[Figure] = field(default_factory=list)

    @property
    def program(self) -> Path:
        return self.programs["csrforge"]

    def devices(self, *wanted: str) -> list[str]:
        """Those of the devices that this machine has."""
        return [name for name in wanted if name == "cpu" or self.results.machine["gpu"]]

    def add(self, work: str, contender: str, milliseconds: float, note: str = "") -> None:
        self.figures.append(Figure(self.section, work, contender, milliseconds, note))

    def leave_out(self, reason: str) -> None:
        self.results.note(self.section, reason)

    def time_command(
        self,
        work: str,
        *words: object,
        output: str = "graph.csr",
        repeats: int = 3,
        folder: Path | None = None,
    ) -> Conversion:
        """Time `convert`, with the builds taking turns. Return the last run of csrforge."""
        runs: dict[str, list[Conversion]] = {name: [] for name in self.programs}
        for _ in range(min(repeats, self.repeats)):
            for name, program in self.programs.items():
                spills = f"--temp-dir={self.scratch}"
                runs[name].append(
                    convert(program, (folder or self.scratch) / output, *words, spills)
                )
        for name, own in runs.items():
            last = own[-1]
            stages = ", ".join(f"{stage} {s:.2f} s" for stage, s in last.timings.items())
            sizes = f"{last.output_bytes / 1e6:.0f} MB out, {last.peak_bytes / 1e6:.0f} MB resident"
            median = Times.of([run.milliseconds for run in own]).median
            self.add(work, name, median, f"{stages}; {sizes}")
        return runs["csrforge"][-1]

    def time_kernels(self, pattern: str, *flags: str, suffix: str = "") -> None:
        """Run those benchmarks of csrforge_bench. Another build runs only its own contenders."""
        flags += (f"--data={self.inputs.folder}", f"--shrink={self.inputs.shrink}")
        for name, program in self.programs.items():
            wanted = pattern if name == "csrforge" else f"({pattern}).*csrforge"
            runs = native.run_bench(program, wanted, f"--repeats={self.repeats}", *flags)[1]
            for label, run in runs.items():
                work, _, contender = label.rpartition("/")
                counters = (
                    f"{figure(run[key])} {key}" for key in ("bytes_per_edge", "GB/s") if key in run
                )
                self.add(
                    work + suffix,
                    contender.replace("csrforge", name),
                    run["real_time"],
                    ", ".join(counters),
                )

    def write(self, folder: Path) -> str:
        """Write figures.json and figures.md, and return the second."""
        document: dict[str, Any] = {
            "machine": self.results.machine,
            "figures": list(map(asdict, self.figures)),
            "notes": self.results.notes,
        }
        (folder / "figures.json").write_text(json.dumps(document, indent=1) + "\n")
        ours = {one.work: one.milliseconds for one in self.figures if one.contender == "csrforge"}
        lines = ["# Figures", "", escaped(describe_hardware(self.results.machine))]
        for section in dict.fromkeys(one.section for one in self.figures):
            heads = "Work", "Contender", "ms", "Time over csrforge's", "Note"
            lines += ["", f"## {section}", "", row(*heads), row("---", "---", "--:", "--:", "---")]
            for one in sorted(self.figures, key=lambda one: one.work):
                if one.section == section:
                    is_beside = one.contender != "csrforge" and one.work in ours
                    ratio = f"{figure(one.milliseconds / ours[one.work])}x" if is_beside else ""
                    lines.append(
                        row(one.work, one.contender, figure(one.milliseconds), ratio, one.note)
                    )
        if self.results.notes:
            lines += ["", "## Not measured", "", *(f"- {escaped(n)}" for n in self.results.notes)]
        (folder / "figures.md").write_text(text := "\n".join(lines) + "\n", encoding="utf-8")
        return text


def require_same(work: str, *conversions: Conversion) -> None:
    if len({conversion.header for conversion in conversions}) > 1:
        raise BenchError(f"{work}: the stored graphs differ")
