"""Where work runs. Each thread has a stream of its own on a GPU, and all share its memory pool."""

import threading

from . import _core


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.executors: dict[tuple[str, int], _core.Executor] = {}


_per_thread = _PerThread()
_pool_owners: dict[str, _core.Executor] = {}


def executor_for(device: str, threads: int = 0) -> _core.Executor:
    """`device` is `cpu` or `cuda:N`."""
    if device == "cpu":
        return _core.Executor(device, threads)
    executors = _per_thread.executors
    if (device, threads) not in executors:
        executors[device, threads] = _core.Executor(device, threads, _pool_owners.get(device))
        _pool_owners.setdefault(device, executors[device, threads])
    return executors[device, threads]


def release_memory() -> None:
    """Give back the GPU memory that no graph or array holds, so that other libraries can use it.

    Waits for all work on the GPUs that csrforge has used.
    """
    for executor in list(_pool_owners.values()):
        executor.release_memory()
