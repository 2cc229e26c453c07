"""Whatever csrforge writes, it reads; and so it does the files of those formats' own writers."""

import gzip
import io
import random
import struct

import numpy as np
import pytest
import scipy.sparse

# Each has the options that make a graph which it can hold.
OUTPUTS = {
    "npz": "--weight w",
    "mtx": "--weight w",
    "mtx.gz": "",
    "el": "",
    "wel": "--weight w",
    "sg": "--duplicates first --drop-self-loops",
    "wsg": "--weight w --duplicates min --drop-self-loops",
    "gr": "--weight w",
    "adj": "--weight w --weight-type int32",
    "graph": "--symmetrize --duplicates first --drop-self-loops",
}
SPELLINGS = [
    lambda n: n * -(10**12),
    lambda n: 2**64 - 1 - n,
    lambda n: f'" a""{n}\nb"',
    "0{}x".format,
]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("output", OUTPUTS)
def test_every_output_reads_back_with_the_files_beside_it(csrforge, stored, device, output, seed):
    draw, spell = random.Random(seed), SPELLINGS[seed]
    rows = [
        f"{spell(draw.randrange(40))},{spell(draw.randrange(40))},{draw.randrange(1, 99)},"
        f"2020-01-{draw.randrange(10, 30)},{draw.choice(['', 'x', '007'])}"
        for _ in range(150)
    ]
    (csrforge.folder / "a.csv").write_text("\n".join(["source,target,w,t,k", *rows]))
    options = [
        "--attribute=a/b=t",
        "--attribute=k:category",
        "--edge-ids",
        *OUTPUTS[output].split(),
    ]
    if seed % 2 and output in ("npz", "mtx", "el", "wel"):
        options.append("--bipartite")
    elif seed == 2 and "--symmetrize" not in options:
        options.append("--symmetrize")
    for name in ("first.csr", f"g.{output}"):
        csrforge("convert", "a.csv", *options, "-o", name)
    assert (
        csrforge("convert", f"g.{output}", "--device", device, "--quiet", "-o", "again.csr").stderr
        == ""
    )
    first, again = stored("first.csr"), stored("again.csr")
    assert first.arrays.keys() == again.arrays.keys()
    for name, values in first.arrays.items():
        assert (again.arrays[name].dtype, again.arrays[name].tolist()) == (
            values.dtype,
            values.tolist(),
        ), name
    assert (again.shape, again.meta["type.a/b"]) == (first.shape, "time")


@pytest.mark.parametrize("name", ["g.sg", "g.mtx"])
def test_a_file_of_release_0_2_that_does_not_fit(csrforge, name):
    csrforge("convert", "edges.txt", "-o", name)
    (csrforge.folder / f"{name}.csrforge.json").unlink(missing_ok=True)
    (csrforge.folder / f"{name}.labels.txt").write_text("a\nb\n")
    assert "2 labels for 3 vertices" in csrforge("convert", name, "-o", "g.csr", status=1).stderr


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint32", "float32", "complex64", "complex128"])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_scipys_own_files(convert, layout, dtype):
    matrix = (9 * scipy.sparse.random_array((30, 50), density=0.1, rng=1)).astype(dtype)
    scipy.sparse.save_npz(
        packed := io.BytesIO(), matrix.asformat(layout), compressed=layout != "csc"
    )
    graph = convert({"m.npz": packed.getvalue()})
    assert graph.shape == (30, 50)
    assert graph.edges == sorted(zip(matrix.row, matrix.col, matrix.data.tolist(), strict=True))


def test_a_long_stored_member_is_checked(convert):
    size = 5_000_000
    matrix = scipy.sparse.csr_array((np.ones(size, "f4"), np.zeros(size, "i4"), [0, size]))
    scipy.sparse.save_npz(packed := io.BytesIO(), matrix, compressed=False)
    data = bytearray(packed.getvalue())
    assert convert({"m.npz": data}, "--duplicates sum").edges == [(0, 0, size)]
    data[-size] ^= 1
    assert "damaged" in convert({"m.npz": data}, status=1)


def test_other_scipy_files_are_refused_by_name(convert):
    for matrix, words in (
        (scipy.sparse.eye_array(3), "'dia'"),
        (scipy.sparse.csr_array([[np.nan]]), "NaN"),
    ):
        scipy.sparse.save_npz(packed := io.BytesIO(), matrix)
        assert words in convert({"m.npz": packed.getvalue()}, status=1)


def galois(weights, version=1, padding=4):
    targets = struct.pack("<3I" if version == 1 else "<3Q", 2, 0, 1)
    top = struct.pack("<7Q", version, weights.itemsize, 3, 3, 1, 2, 3)
    return {"g.gr": top + targets + bytes(padding) + weights.tobytes()}


@pytest.mark.parametrize(
    ("dtype", "values", "options"),
    [
        ("i4", [5, 0, -7], ""),
        ("i8", [5, 2**40, -7], ""),
        ("f4", [0.5, 0, 3], ""),
        ("f8", [0.5, 0, 3], "--weight-type float64"),
        ("i4", [2**30, 2**30, 0], "--weight-type int32"),
        ("i4", [5, 6, 7], "--weight-type float32"),
    ],
)
def test_galois_weights_have_no_stated_type(convert, dtype, values, options):
    graph = convert(galois(np.array(values, dtype)), options)
    assert [weight for _, _, weight in graph.edges] == values
    assert graph.summary["warnings"] == []


def test_galois_weights_that_fit_two_types_are_refused(convert):
    assert "--weight-type int32" in convert(galois(np.array([2 * 10**9] * 3, "i4")), status=1)


@pytest.mark.parametrize("padding", [0, 8])
def test_galois_version_2(convert, padding):
    assert convert(galois(np.arange(3), 2, padding)).edges == [(0, 2, 0), (1, 0, 1), (2, 1, 2)]


@pytest.mark.parametrize("output", ["sg", "gr", "adj"])
def test_a_compressed_copy_reads_alike(convert, csrforge, output):
    cleaning = ["--duplicates=first", "--drop-self-loops"]
    csrforge("generate", "kron24", "--scale=15", *cleaning, "-o", f"g.{output}")
    data = (csrforge.folder / f"g.{output}").read_bytes()
    plain = convert({f"g.{output}": data}).arrays["indices"]
    packed = convert({f"g.{output}.gz": gzip.compress(data, 1)}, "--memory-limit 8M")
    assert np.array_equal(packed.arrays["indices"], plain)
    assert 2**18 < len(plain) < 2**19


@pytest.mark.parametrize("folder", ["export", "export-with-manifest"])
def test_the_golden_exports_come_back_whole(csrforge, root, stored, folder):
    csrforge("convert", root / f"tests/golden/{folder}/follows.mtx", "--rows=source", "-o", "g.csr")
    graph = stored("g.csr")
    assert graph.written_edges == [("ann", "bo", 0.5), ("bo", "cy", 2), ("cy", "ann", -1)]
    assert graph.attribute("kind") == ["likes", "owns", "likes"]
    assert graph.attribute("when") == [
        1_709_164_800 * 10**6,
        1_675_152_000 * 10**6,
        -86_400 * 10**6,
    ]
    assert graph.arrays["edge_ids"].tolist() == [0, 1, 2]
