"""The whole convert command on compressed files and on other formats, beside plain text."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from ..launching import launch
from ..results import Times
from .inputs import CLEANING, SIMPLE, tile_webgraph
from .sheet import Sheet, require_same

PREPARING = ("--largest-component", "--random-weights=1:255", "--reorder=degree")
TILED_EDGES = 100_000_000
# The forms in which a text is packed, for the whole command on each device.
PACKED = {
    "cuda": {"plain.txt": ["gz"], "small.txt": ["fixed.gz"]},
    "cpu": {"medium.txt": ["gz", "zip", "zst"], "small.txt": ["bz2", "xz"]},
}
IN_A_RUNNING_PROCESS = ["plain.txt.gz", "plain.txt.zip", "plain.txt.tar.gz", "road.txt.gz"]


@dataclass
class Case:
    input: str
    options: tuple[str, ...] = ()
    output: str = "graph.csr"
    devices: tuple[str, ...] = ("cpu", "cuda")
    # This is a second input.
    further: str | None = None


CASES = {
    "plain": Case("plain.txt"),
    "npy-rows": Case("rows.npy"),
    "npy-pairs": Case("pairs.npy"),
    "raw": Case("pairs.bin", ("--input-format=int32",)),
    "metis": Case("symmetric.graph"),
    "adjlist": Case("symmetric.adjlist"),
    "from-csr": Case("stored.csr"),
    "from-sg": Case("stored.sg"),
    "from-gr": Case("stored.gr"),
    "from-npz": Case("stored.npz", ("--weight=none",)),
    "from-csr-weights": Case("weighted.csr"),
    "from-npz-weights": Case("stored.npz"),
    "grown": Case("stored.csr", further="one-per-cent.txt"),
    "symmetrized": Case("plain.txt", CLEANING, "graph.sg"),
    "prepared": Case("plain.txt", (*CLEANING, *PREPARING), "graph.wsg"),
    "notes": Case("notes.csv", devices=("cuda",)),
    "line-breaks": Case("breaks.csv", devices=("cuda",)),
    "weights": Case("weighted.csv"),
    "sparse": Case("sparse.csv", ("--ids=compact",)),
    "names": Case("plain.txt", ("--ids=names",)),
    "urls": Case("urls.csv"),
    "compact": Case("plain.txt", ("--ids=compact",)),
    "compact-2G": Case("plain.txt", ("--ids=compact", "--memory-limit=2G"), devices=("cpu",)),
    "npz": Case("plain.txt", output="graph.npz", devices=("cuda",)),
    "sg": Case("plain.txt", SIMPLE, "graph.sg", devices=("cuda",)),
}


def other_inputs(sheet: Sheet) -> None:
    for name, case in CASES.items():
        for device in sheet.devices(*case.devices):
            files = [sheet.inputs.get(file) for file in (case.input, case.further) if file]
            words = *files, *case.options, f"--device={device}"
            sheet.time_command(f"{name} on {device}", *words, output=case.output)
    copy = sheet.scratch / "copy.csr"
    words = (
        "/bin/sh",
        "-c",
        'cp --reflink=never "$0" "$1" && sync "$1"',
        sheet.inputs.get("stored.csr"),
    )
    times = Times.of([launch(*words, copy).milliseconds for _ in range(3)])
    copy.unlink()
    sheet.add("grown on cpu", "copying and syncing the stored file", times.median)


def compressed(sheet: Sheet) -> None:
    packed = {device: PACKED[device] for device in sheet.devices(*PACKED)}
    warm = IN_A_RUNNING_PROCESS if "cuda" in packed else []
    names = {
        f"{text}.{form}" for texts in packed.values() for text in texts for form in texts[text]
    }
    # Packing takes minutes on one core, so the files are packed side by side.
    for batch in ({name.split(".")[0] + ".txt" for name in (*names, *warm)}, {*names, *warm}):
        with ThreadPoolExecutor(len(batch)) as pool:
            list(pool.map(sheet.inputs.get, batch))

    for name in warm:
        pattern = "^text-gpu/given/" + ("|^text-cpu/given/isal" if name == warm[0] else "")
        sheet.time_kernels(pattern, f"--file={sheet.inputs.get(name)}", suffix=f" of {name}")
    for device, texts in packed.items():
        for text, forms in texts.items():
            runs = [
                sheet.time_command(
                    f"{name} on {device}", sheet.inputs.get(name), f"--device={device}"
                )
                for name in (text, *(f"{text}.{form}" for form in forms))
            ]
            require_same(text, *runs)


def webgraph(sheet: Sheet) -> None:
    if sheet.webgraph is None:
        sheet.leave_out("name a graph with --webgraph")
        return
    tiled = sheet.scratch / "tiled.graph"
    edges = tile_webgraph(sheet.webgraph, TILED_EDGES // sheet.inputs.shrink, tiled)
    runs = []
    for work in ("with offsets", "without offsets"):
        runs.append(sheet.time_command(work, tiled, "--rows=source", "--device=cpu", repeats=5))
        seconds = runs[-1].timings["read"]
        sheet.add(
            work,
            "its decoding",
            1e3 * seconds,
            f"{edges / seconds / 1e6:.0f} million edges a second",
        )
        tiled.with_suffix(".offsets").unlink(missing_ok=True)
    require_same("webgraph", *runs)
