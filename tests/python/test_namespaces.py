"""A Dask job whose workers each have a network of their own, and one of which is killed.

The test runs this file as a script, in a network namespace that has no way out.
"""

import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import csrforge
import numpy as np
import pytest
from csrforge.distributed import convert

ISOLATED = ["unshare", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child"]
SCHEDULER = "10.77.0.1"
WORKERS = ["10.77.0.11", "10.77.0.12", "10.77.0.13"]
OPTIONS = {"symmetrize": True, "ids": "compact", "edge_ids": True, "device": "cpu"}


def make_networks():
    lines = ["mount -t tmpfs none /run", "ip link set lo up", "ip link add name hub up type bridge"]
    lines.append(f"ip address add {SCHEDULER}/24 dev hub")
    for at, address in enumerate(WORKERS):
        lines += [
            f"ip netns add w{at}",
            f"ip link add name port{at} up master hub type veth peer name net netns w{at}",
            f"ip -n w{at} address add {address}/24 dev net",
            f"ip -n w{at} link set net up",
            f"ip -n w{at} link set lo up",
        ]
    subprocess.run(["sh", "-ec", "\n".join(lines)], check=True)


def start_worker(at, scheduler):
    words = ["worker", scheduler, f"--host={WORKERS[at]}", "--nthreads=1", "--no-nanny"]
    words += ["--no-dashboard", f"--dashboard-address={WORKERS[at]}:0", "--local-directory=."]
    return subprocess.Popen(["ip", "netns", "exec", f"w{at}", sys.executable, "-m", "dask", *words])


def kill_once_it_holds_entries(client, worker, killed):
    while not killed.is_set():
        held = [keys for address, keys in client.has_what().items() if WORKERS[0] in address]
        if any(str(key).startswith("make_entries") for keys in held for key in keys):
            worker.kill()
            killed.set()
        time.sleep(0.005)


def run_job():
    import distributed

    make_networks()
    pinned = {
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": f"{SCHEDULER}:0"},
    }
    with (
        distributed.LocalCluster(n_workers=0, host=SCHEDULER, **pinned) as cluster,
        distributed.Client(cluster) as client,
    ):
        workers = [start_worker(at, cluster.scheduler_address) for at in range(len(WORKERS))]
        client.wait_for_workers(len(workers), timeout=120)
        killed = threading.Event()
        watch = (client, workers[0], killed)
        threading.Thread(target=kill_once_it_holds_entries, args=watch, daemon=True).start()
        convert("edges.txt", "shards", client, shards=6, part_bytes=200_000, **OPTIONS)
        assert killed.is_set()
        assert len(client.nthreads()) == len(workers) - 1


def test_a_worker_is_killed_in_the_middle(tmp_path):
    pytest.importorskip("distributed")
    if (
        not shutil.which("ip")
        or subprocess.run([*ISOLATED, "ip", "link", "add", "type", "veth"]).returncode
    ):
        pytest.skip("this user cannot make network namespaces")
    ends = np.random.default_rng(1).integers(50_000, size=(300_000, 2)) * 1_000_003
    np.savetxt(tmp_path / "edges.txt", ends, "%d")
    package = {"PYTHONPATH": str(Path(csrforge.__file__).parents[1])}
    command = [*ISOLATED, "--mount-proc", sys.executable, __file__]
    subprocess.run(command, cwd=tmp_path, env=os.environ | package, check=True, timeout=300)
    csrforge.convert(tmp_path / "shards", tmp_path / "joined.csr")
    csrforge.convert(tmp_path / "edges.txt", tmp_path / "whole.csr", **OPTIONS)
    assert (tmp_path / "joined.csr").read_bytes() == (tmp_path / "whole.csr").read_bytes()


if __name__ == "__main__":
    run_job()
