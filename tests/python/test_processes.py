"""Threads, signals, progress, exit and fork."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import csrforge
import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")


def test_threads_work_at_once(edges, device, host):
    def indices(_):
        return host(csrforge.build(*edges, device=device).indices).tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(indices, range(16))) == [indices(0)] * 16


def test_a_read_releases_the_gil():
    os.mkfifo("pipe")
    writer = threading.Timer(0.1, Path("pipe").write_text, ["0 1\n"])
    writer.start()
    assert csrforge.read("pipe").num_edges == 1
    writer.join()


def test_ctrl_c_ends_a_read_that_has_stalled():
    os.mkfifo("pipe")
    # A shell starts background jobs with the signal ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        csrforge.read("pipe")
    signal.signal(signal.SIGINT, previous)


def test_a_signal_is_answered_inside_a_build():
    class AnsweredTwiceError(Exception):
        pass

    def handler(_signal, frame):
        # Outside the library, Python answers at each instruction only once.
        place = (frame.f_code, frame.f_lasti)
        if frame.f_code.co_name == "_built" and place in places:
            raise AnsweredTwiceError
        places.add(place)

    def build_ever_larger():
        for scale in range(22, 27):
            places.clear()
            csrforge.build(
                np.random.default_rng(0).integers(1 << 22, size=(2, 1 << scale), dtype="i4"),
                threads=1,
            )

    places = set()
    previous = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    try:
        with pytest.raises(AnsweredTwiceError):
            build_ever_larger()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_progress_is_reported_and_can_cancel():
    Path("edges.txt").write_text("0 1\n" * 1000)
    heard = []
    graph = csrforge.read("edges.txt", progress=lambda *step: heard.append(step))
    assert heard[-2:] == [("read", 4000, 4000), ("build", 0, 0)]

    def cancel(_stage, done, _total):
        if done > 0:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        graph.save("graph.csr", progress=cancel)
    assert [path.name for path in Path().iterdir()] == ["edges.txt"]


EXITING = """
import atexit, os, sys, threading, time
import numpy as np

# This runs after any handler of csrforge, which must not have stopped the thread yet.
atexit.register(lambda: entered.wait(60))
import csrforge

device, ids, entered = sys.argv[1], np.arange(1 << 16), threading.Event()
graph = csrforge.build(ids, ids, device=device)
os.mkfifo("pipe")

def spin(*_):
    while True:
        time.sleep(0.001)

def work():
    entered.set()
    while True:
        try:
            eval(sys.argv[2])
        except csrforge.Error:
            pass

class Lingers:
    def __del__(self, sleep=time.sleep, stats=graph._graph.stats, executor=graph._executor):
        # The exit lasts until the thread wants the GIL, and the exiting thread may still call.
        sleep(0.2)
        print(len(stats(executor, False)) > 0)

sys.modules["lingers"] = Lingers()
threading.Thread(target=work, daemon=True).start()
time.sleep(0.05)
sys.exit(7)
"""


@pytest.mark.parametrize(
    "call",
    [
        "csrforge.build(ids, ids, base=0, device=device)",
        "csrforge.build([-1], [0], device=device)",
        "csrforge.read('pipe', device=device)",
        "graph.save('graph.csr', progress=spin)",
    ],
)
def test_the_interpreter_exits_while_a_daemon_thread_is_in_a_call(call, device):
    command = [sys.executable, "-c", EXITING, device, call]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (7, "True\n", "")


def count_edges(device):
    ids = np.arange(1 << 20)
    return csrforge.build(ids, ids, device=device, threads=2).num_edges


def in_fork(device):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply_async(count_edges, [device]).get(timeout=60)


def test_the_cpu_works_after_fork():
    assert count_edges("cpu") == in_fork("cpu") == 1 << 20


def test_the_gpu_names_the_cause_after_fork(gpu):
    for _ in ("a new executor", "an inherited one"):
        with pytest.raises(csrforge.ResourceError, match="fork"):
            in_fork(gpu)
        assert count_edges(gpu) == 1 << 20
