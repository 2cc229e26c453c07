"""The .csr file as docs/csr-format.md describes it, read and written without csrforge."""

import json

import numpy as np
import pytest
import xxhash
from safetensors import safe_open


def array_checksum(data):
    blocks = [data[at : at + (1 << 20)] for at in range(0, len(data), 1 << 20)]
    digests = b"".join(xxhash.xxh3_64_intdigest(block).to_bytes(8, "little") for block in blocks)
    return xxhash.xxh3_64_hexdigest(digests)


def split(path):
    raw = path.read_bytes()
    start = 8 + int.from_bytes(raw[:8], "little")
    return json.loads(raw[8:start]), raw[start:]


def header_checksum(header):
    metadata = {k: v for k, v in header["__metadata__"].items() if k != "checksum.header"}
    compact = json.dumps(
        {**header, "__metadata__": metadata},
        separators=(",", ":"),
        sort_keys=True,
        ensure_ascii=False,
    )
    return xxhash.xxh3_64_hexdigest(compact.encode())


def write(path, header, data):
    header["__metadata__"]["checksum.header"] = header_checksum(header)
    text = json.dumps(header).encode().ljust(4088)
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


def test_safetensors_reads_what_numpy_would_build(csrforge, tmp_path, device):
    edges = np.random.default_rng(1).integers(0, 5000, (400_000, 2))
    np.savetxt(tmp_path / "floats.txt", edges[:1000])
    np.savetxt(tmp_path / "rest.csv.gz", edges[1000:], fmt="%d", delimiter=",")
    csrforge(
        "convert", "floats.txt", "rest.csv.gz", "--edge-ids", "--device", device, "-o", "g.csr"
    )
    order = np.lexsort((edges[:, 0], edges[:, 1]))
    with safe_open(tmp_path / "g.csr", "numpy") as file:
        assert np.array_equal(file.get_tensor("edge_ids"), order)
        assert np.array_equal(file.get_tensor("indices"), edges[order, 0])
        assert np.array_equal(np.diff(file.get_tensor("offsets")), np.bincount(edges[:, 1]))
    header, data = split(tmp_path / "g.csr")
    metadata = header["__metadata__"]
    assert metadata["checksum.header"] == header_checksum(header)
    for name in ("offsets", "indices", "edge_ids"):
        begin, end = header[name]["data_offsets"]
        assert metadata[f"checksum.{name}"] == array_checksum(data[begin:end])


def test_unknown_keys_and_arrays_are_ignored(csrforge, tmp_path):
    csrforge("convert", "edges.txt", "-o", "g.csr")
    header, data = split(tmp_path / "g.csr")
    header["__metadata__"]["author"] = "Zoë"
    header["colours"] = {"dtype": "U8", "shape": [3], "data_offsets": [len(data), len(data) + 3]}
    write(tmp_path / "g.csr", header, data + b"rgb")
    assert "colours: U8[3]" in csrforge("info", "g.csr", "--verify").stdout


@pytest.mark.parametrize(
    ("entry", "key", "value"),
    [
        ("__metadata__", "num_destinations", "4"),
        ("__metadata__", "num_sources", "2"),
        ("__metadata__", "num_sources", "-1"),
        ("__metadata__", "rows", "sideways"),
        ("indices", "dtype", "F32"),
        ("indices", "shape", [1 << 62]),
        ("indices", "data_offsets", [0, 16]),
        ("indices", "data_offsets", [16, (1 << 64) - 1]),
        ("indices", "extra", json.loads("[" * 100 + "]" * 100)),
    ],
)
def test_a_false_header_with_a_true_checksum_is_refused(csrforge, tmp_path, entry, key, value):
    csrforge("convert", "edges.txt", "-o", "g.csr")
    header, data = split(tmp_path / "g.csr")
    header[entry][key] = value
    write(tmp_path / "g.csr", header, data)
    assert "damaged" in csrforge("info", "g.csr", "--verify", status=1).stderr


def test_version_1_with_weights_and_labels(convert, root, tmp_path):
    golden = (root / "tests/golden/version1-labels.csr").read_bytes()
    graph = convert({"old.csr": golden})
    assert graph.edges == [(0, 0, 2), (1, 1, 0.5)]
    assert (graph.labels("source_"), graph.labels("destination_")) == (["al", "bo"], [-3, 7])
    rewritten = (tmp_path / "out.csr").read_bytes()
    convert({"a.csv": "from,to,weight\nbo,7,0.5\nal,-3,2\n"}, "--bipartite")
    assert (tmp_path / "out.csr").read_bytes() == rewritten
