import importlib
import os
from pathlib import Path

import csrforge
import numpy as np
import pytest
from safetensors import safe_open

# JAX would otherwise take most of the GPU's memory.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"


def lacking(reason):
    (pytest.fail if "CSRFORGE_REQUIRE_GPU" in os.environ else pytest.skip)(str(reason))


@pytest.fixture(scope="session")
def gpu():
    try:
        return csrforge.build([0], [0], device="cuda").device
    except csrforge.ResourceError as error:
        lacking(error)


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    return "cpu" if request.param == "cpu" else request.getfixturevalue("gpu")


@pytest.fixture(scope="session")
def library():
    """Imports one that only machines with a GPU are expected to have."""

    def load(name):
        try:
            return importlib.import_module(name)
        except ImportError as error:
            lacking(error)

    return load


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def edges():
    """Sources, destinations and weights among 50 vertices, with repeats and loops."""
    random = np.random.default_rng(1)
    return random.integers(50, size=600), random.integers(50, size=600), random.random(600)


@pytest.fixture
def host():
    return lambda array: array.numpy() if isinstance(array, csrforge.DeviceArray) else array


@pytest.fixture
def place(device, library):
    """Puts a NumPy array on the device under test."""
    return np.asarray if device == "cpu" else library("cupy").asarray


@pytest.fixture
def content_of():
    """Gives all that a graph's file holds, but the options that made it."""

    def content(graph):
        graph.save("content.csr")
        with safe_open("content.csr", "numpy") as file:
            stored = file.metadata()
        return {key: stored[key] for key in stored.keys() - {"options", "checksum.header"}}

    return content
