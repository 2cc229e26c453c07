"""bench/run --figures measures every section, at a small size. No time is asserted."""

import json
import os
import subprocess
import sys


def test_the_figures(csrforge, root, tmp_path):
    environment = os.environ | {"PYTHON": sys.executable, "CSRFORGE_PROGRAM": str(csrforge.program)}
    words = ["--figures", "--shrink=4000", "--repeats=1", "--out=.", "--skip=igraph"]
    words += [f"--earlier={csrforge.program}", f"--webgraph={root}/tests/golden/crawl.graph"]
    printed = subprocess.check_output(
        [root / "bench/run", *words], cwd=tmp_path, env=environment, text=True
    )
    assert printed == (tmp_path / "figures.md").read_text()
    figures = json.loads((tmp_path / "figures.json").read_text())["figures"]
    assert all(one["milliseconds"] > 0 for one in figures)
    timed = {(one["work"], one["contender"]) for one in figures}
    for work in ("metis on cpu", "small.txt.xz on cpu", "without offsets", "CPU, limited"):
        assert {(work, "csrforge"), (work, "the earlier csrforge")} <= timed
    assert {("gzip/skewed148", "isal"), ("stats-cpu/skewed148", "SciPy + NumPy")} <= timed

    bench = csrforge.program.with_name("csrforge_bench")
    listed = subprocess.check_output([bench, "--benchmark_list_tests"], text=True).split()
    assert {tuple(name.split("/iterations")[0].rsplit("/", 1)) for name in listed} <= timed
