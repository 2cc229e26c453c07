"""What a user of the command waits for: large inputs, many inputs, outputs, and the device."""

from pathlib import Path

from ..commands import WRITE, write_and_sync
from ..launching import convert
from ..results import Times
from .inputs import CLEANING, EDGES
from .sheet import Sheet, require_same

OUTPUTS = {
    "graph.gr": (),
    "graph.npz": (),
    "graph.sg": CLEANING,
    "graph.wsg": (*CLEANING, "--random-weights=1:255"),
}
# The shares of skewed148 at which the devices are compared.
SHARES = (0.1, 0.3, 0.6, 1.0, 1.5, 2.0, 3.0)


def time_writing(sheet: Sheet, work: str, output: Path, *words: object) -> int:
    """Add the write stage by itself, and return the size of the output."""
    runs = [convert(sheet.program, output, *words) for _ in range(min(sheet.repeats, 3))]
    taken = Times.of([1e3 * run.timings["write"] for run in runs]).median
    size = runs[0].output_bytes
    sheet.add(work, "csrforge", taken, f"{size / 1e6:.0f} MB, {size / taken / 1e6:.1f} GB/s")
    return size


def waiting(sheet: Sheet) -> None:
    text, memory = sheet.inputs.get("plain.txt"), sheet.inputs.folder
    devices = sheet.devices("cuda", "cpu")
    for device in devices:
        flag = f"--device={device}"
        one = sheet.time_command(f"skewed148 on {device}", text, flag, repeats=5, folder=memory)
        sheet.time_command(
            f"kron26 on {device}", sheet.inputs.get("kron26.txt"), flag, folder=memory
        )
        for name in ("parts", "gzip-parts"):
            parts = sorted(sheet.inputs.get(name).iterdir())
            many = sheet.time_command(f"{name} on {device}", *parts, flag, folder=memory)
            require_same(name, one, many)
        for name, options in ({"graph.csr": ()} | OUTPUTS).items():
            time_writing(sheet, f"writing {name} on {device}", memory / name, text, *options, flag)
    work = "writing graph.csr to the scratch folder"
    size = time_writing(sheet, work, sheet.scratch / "graph.csr", text, f"--device={devices[0]}")
    floor = [write_and_sync(sheet.scratch / "floor.bin", size).milliseconds for _ in range(3)]
    sheet.add(work, WRITE, Times.of(floor).median)


def device_choice(sheet: Sheet) -> None:
    if not sheet.devices("cuda"):
        return
    for share in SHARES:
        for suffix in (".txt", ".txt.gz"):
            edges = int(share * EDGES / (10 if suffix.endswith("gz") else 1))
            text = sheet.inputs.generate(sheet.inputs.folder / f"sweep{suffix}", "skewed148", edges)
            work = f"{text.stat().st_size / 1e6:5.0f} MB of {suffix}"
            for device in ("auto", "cuda", "cpu"):
                output = sheet.inputs.folder / "graph.csr"
                runs = [
                    convert(sheet.program, output, text, f"--device={device}") for _ in range(3)
                ]
                taken = Times.of([run.milliseconds for run in runs]).median
                name = "csrforge" if device == "auto" else f"on {device}"
                sheet.add(work, name, taken, "cuda" if "start" in runs[0].timings else "cpu")
            text.unlink()
