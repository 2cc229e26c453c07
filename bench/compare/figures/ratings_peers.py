"""Peers that put each user's ratings in the order of time."""

import time
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.csv

from ..recipes import on_torch_gpu
from .peer_support import Reference, on_gpu, same

OPTIONS = ["--bipartite", "--rows=source", "--attribute=time", "--order-by=time"]


def ratings_file(text: Path, ending: str) -> Path:
    return text.with_name(text.stem.replace("skewed148", "ratings") + ending)


def time_pytorch(text: Path, reference: Reference) -> None:
    import torch

    path = ratings_file(text, ".csv")
    users, items, ratings, times = (on_torch_gpu(c.to_numpy()) for c in pyarrow.csv.read_csv(path))
    users, items, ratings = users.int(), items.int(), ratings.float()

    def build() -> tuple[Any, ...]:
        keys, order = torch.sort(users.long() << 32 | times, stable=True)
        offsets = torch.bincount(users).cumsum(0)
        return offsets, items[order], ratings[order], keys & (2**32 - 1)

    taken, (_, indices, _, _) = on_gpu(build, 9)
    agrees = same(indices, reference.arrays_of(path, *OPTIONS)["indices"])
    reference.report("ratings-gpu/arrays", "PyTorch", taken, agrees=agrees)


def time_pandas(text: Path, reference: Reference) -> None:
    """One run, since it takes many seconds. pandas reads with pyarrow, on all the cores."""
    import pandas as pd

    path = ratings_file(text, ".csv")
    start = time.perf_counter()
    frame = pd.read_csv(path, engine="pyarrow")
    order = np.argsort(frame["user"].to_numpy() << 32 | frame["time"].to_numpy(), kind="stable")
    offsets = np.bincount(frame["user"]).cumsum()
    items, _, _ = (frame[name].to_numpy()[order] for name in ("item", "rating", "time"))
    milliseconds = 1e3 * (time.perf_counter() - start)
    ours = reference.arrays_of(path, *OPTIONS)
    agrees = np.array_equal(items, ours["indices"]) and np.array_equal(offsets, ours["offsets"][1:])
    reference.report("ratings-cpu/integers", "pandas and NumPy", milliseconds, agrees=agrees)
