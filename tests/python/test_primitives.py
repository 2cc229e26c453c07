from itertools import combinations

import csrforge
import numpy as np
import pytest

OPERATIONS = ["sum", "min", "max", "mean"]


def test_counting(edges, place, host):
    ids = edges[0] * 3
    counts = np.bincount(ids, minlength=200)
    assert np.array_equal(host(csrforge.bincount(place(ids))), np.bincount(ids))
    assert np.array_equal(host(csrforge.bincount(place(ids), 200)), counts)
    assert np.array_equal(host(csrforge.exclusive_scan(place(ids))), ids.cumsum() - ids)
    assert host(csrforge.row_offsets(place(ids), 200)).tolist() == [0, *counts.cumsum()]
    assert np.array_equal(host(csrforge.unique(place(ids))), np.unique(ids))
    asked = {"return_inverse": True, "return_counts": True}
    for ours, numpys in zip(
        csrforge.unique(place(ids), **asked), np.unique(ids, **asked), strict=True
    ):
        assert np.array_equal(host(ours), numpys)
    with pytest.raises(csrforge.DataError, match="out of range"):
        csrforge.bincount(place(ids), 5)


@pytest.mark.parametrize("op", OPERATIONS)
def test_segmented_reduce(edges, place, host, op):
    offsets = [0, 1, 7, 500, 600]
    expected = [getattr(np, op)(part) for part in np.split(edges[2], offsets[1:-1])]
    assert np.allclose(host(csrforge.segmented_reduce(place(edges[2]), offsets, op)), expected)


@pytest.mark.parametrize("kind", ["i4", "i8", "f4", "f8", "c8", "c16"])
def test_reduce_over_any_axes(place, host, kind):
    real, imaginary = np.random.default_rng(2).integers(-4, 4, size=(2, 3, 8, 5, 2))
    whole = (real + 1j * imaginary if kind[0] == "c" else real).astype(kind)
    every = [None, -1, *(axes for size in range(5) for axes in combinations(range(4), size))]
    for view in (lambda array: array, lambda array: array.transpose(2, 0, 3, 1)[::2]):
        for at, axis in enumerate(every):
            for op in OPERATIONS:
                expected = getattr(np, op)(view(whole), axis=axis, keepdims=at % 2 == 0)
                found = host(csrforge.reduce(view(place(whole)), op, axis, at % 2 == 0))
                np.testing.assert_allclose(found, expected, atol=1e-6, strict=True)


def test_reduce_with_nothing_to_reduce(place, host):
    empty = place(np.zeros((2, 0)))
    assert host(csrforge.reduce(empty, "sum", 1)).tolist() == [0, 0]
    assert host(csrforge.reduce(empty, "max", 0)).shape == (0,)
    with pytest.raises(csrforge.DataError, match="no max"):
        csrforge.reduce(empty, "max", 1)
    with pytest.raises(ValueError, match="out of bounds"):
        csrforge.reduce(empty, "sum", 2)
