"""Conversions under memory limits and on Dask, which must store the same graph as any other."""

import importlib.util
import shutil
import statistics
import subprocess
import threading
import time

from ..launching import convert
from .kernels import BENCHMARKS
from .sheet import Sheet, require_same


def peak_gpu_mib(sheet: Sheet, *words: object) -> int:
    """Sample the GPU's memory from outside the process, so that the CUDA context is included."""
    query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits", "-lms", "5"]
    with subprocess.Popen(query, stdout=subprocess.PIPE) as monitor:
        time.sleep(0.5)
        convert(sheet.program, sheet.scratch / "graph.csr", *words, "--device=cuda")
        threading.Timer(0.1, monitor.terminate).start()
        return max(map(int, monitor.communicate()[0].split()))


def memory_limits(sheet: Sheet) -> None:
    text = sheet.inputs.get("plain.txt")
    if sheet.devices("cuda"):
        sheet.time_kernels(BENCHMARKS[sheet.section])
        limit = "--device-memory-limit=512M"
        whole = sheet.time_command("GPU, unlimited", text, "--device=cuda", repeats=5)
        limited = sheet.time_command("GPU, 512 MiB", text, "--device=cuda", limit, repeats=5)
        require_same("the GPU's limit", whole, limited)
        (tiny := sheet.scratch / "tiny.txt").write_text("0 1\n")
        more = peak_gpu_mib(sheet, text, limit) - peak_gpu_mib(sheet, tiny)
        sheet.figures[
            -len(sheet.programs)
        ].note += f"; {more} MiB more on the GPU than for one edge"
    limit = f"--memory-limit={max(4096 // sheet.inputs.shrink, 16)}M"
    sheet.time_command("CPU, limited", text, "--device=cpu", limit)
    words = sheet.inputs.get("tenfold.txt"), "--device=cpu"
    limited = sheet.time_command("CPU, limited, ten times", *words, limit, repeats=1)
    whole = sheet.time_command("CPU, unlimited, ten times", *words, repeats=1)
    require_same("the host's limit", whole, limited)


def largest(sheet: Sheet) -> None:
    text = sheet.inputs.generate(sheet.inputs.folder / "kron28.txt.gz", "kron24", 2**32)
    for device in sheet.devices("cuda") or ["cpu"]:
        work = f"2^32 edges in {text.stat().st_size / 1e9:.0f} GB of gzip, on {device}"
        sheet.time_command(work, text, f"--device={device}", repeats=1, folder=sheet.inputs.folder)
    text.unlink()


def dask(sheet: Sheet) -> None:
    if not all(map(importlib.util.find_spec, ("csrforge", "distributed"))):
        sheet.leave_out("it needs the csrforge package and Dask")
        return
    import csrforge.distributed
    import distributed

    text, folder = sheet.inputs.get("tenfold.txt"), sheet.scratch / "shards"
    plain = sheet.time_command("ten times", text, "--device=cpu", repeats=1)
    for workers in (4, 1):
        with distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=4,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster:
            start = time.perf_counter()
            count = csrforge.distributed.convert(text, folder, cluster, device="cpu")["shards"]
            taken = 1e3 * (time.perf_counter() - start)
        sizes = [csrforge.load_shard(folder, at, verify=False).num_edges for at in range(count)]
        note = f"{count} shards, the largest {max(sizes) / statistics.mean(sizes) - 1:+.1%}"
        sheet.add("ten times", f"Dask, {workers} x 4 threads", taken, note)
        require_same("Dask", plain, convert(sheet.program, sheet.scratch / "graph.csr", folder))
        shutil.rmtree(folder)
