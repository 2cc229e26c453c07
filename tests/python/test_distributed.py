"""Real worker processes, on loopback."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import csrforge
import distributed
import numpy as np
import pandas as pd
import pytest
from csrforge.distributed import convert

pytestmark = pytest.mark.filterwarnings("ignore::csrforge.InputWarning")
SMALL = {"shards": 3, "part_bytes": 9000}


@pytest.fixture(scope="module")
def client():
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        distributed.Client(cluster) as connected,
    ):
        yield connected


@pytest.fixture
def same_as_one_machine(client, root):
    program = os.environ.get("CSRFORGE_PROGRAM") or shutil.which(
        "csrforge", path=f"{Path(sys.executable).parent}:{root}/build/release/bin"
    )

    def check(inputs, settings=SMALL, **options):
        summary = convert(inputs, "shards", client, **settings, **options)
        subprocess.run([program, "convert", "shards", "-o", "joined.csr", "--quiet"], check=True)
        graph = csrforge.read(inputs, **options)
        graph.save("whole.csr")
        assert Path("joined.csr").read_bytes() == Path("whole.csr").read_bytes()
        for key in (
            "edges_read",
            "self_loops_dropped",
            "duplicates_merged",
            "edges_filtered",
            "ids",
            "lines",
            "unused_columns",
            "source_column",
            "target_column",
            "first_edge",
        ):
            assert summary[key] == graph.summary[key]
        assert len(summary["warnings"]) == len(graph.summary["warnings"])
        return graph

    return check


def table(spell=lambda ids: ids, size=3000):
    random = np.random.default_rng(size)
    ends = [spell(pd.Series((300 * random.random(size) ** 3).astype(int))) for _ in range(2)]
    return pd.DataFrame({"src": ends[0], "dst": ends[1], "weight": random.random(size), "note": 0})


@pytest.mark.parametrize(
    "options",
    [
        {"edge_ids": True, "order": "input", "rows": "source"},
        {"symmetrize": True, "duplicates": "sum", "edge_ids": True, "index_width": 64},
        {"drop_self_loops": True, "duplicates": "sum", "weight": "none", "vertices": 400},
        {"bipartite": True, "duplicates": "last"},
    ],
    ids=str,
)
def test_byte_ranges_of_one_file(same_as_one_machine, device, options):
    table().to_csv("edges.csv", index=False, lineterminator="\r\n")
    same_as_one_machine("edges.csv", device=device, **options)


@pytest.mark.parametrize("name", ["edges.csv", "edges.parquet"])
@pytest.mark.parametrize(
    "options",
    [
        {"order_by": "when", "where": ["kind != k0", "weight < 0.9"], "rows": "source"},
        {"order_by": "weight", "symmetrize": True, "duplicates": "last", "where": "note == 0"},
        {
            "where": "weight > 1",
            "bipartite": True,
            "ids": "compact",
            "source_labels": [7, 3],
            "unknown": "append",
        },
        {"ids": "compact", "labels": list(range(40)), "unknown": "skip", "where": "source != 3"},
        {"symmetrize": True, "where": "source != target"},
    ],
    ids=str,
)
def test_attributes_across_workers(same_as_one_machine, device, name, options):
    edges = table()
    edges["when"] = pd.to_datetime(edges.index % 17, unit="D")
    edges["kind"] = [f"k{row // 500}" for row in edges.index]
    edges.to_csv("edges.csv", index=False)
    edges.to_parquet("edges.parquet", row_group_size=700)
    same_as_one_machine(name, device=device, attributes=["when", "kind"], **options)


@pytest.mark.parametrize(
    "spell",
    [
        lambda ids: ids * -(10**15),
        lambda ids: ids.astype("u8") * 2**55 * 2,
        lambda ids: "a\nb" + ids.astype(str),
    ],
    ids=["sparse", "unsigned", "names"],
)
def test_renumbering_across_workers(same_as_one_machine, device, spell):
    edges = table(spell)
    edges[:2000].to_csv("a.csv", index=False)
    edges[2000:].to_csv("b.csv.gz", index=False)
    edges.to_parquet("t.parquet", row_group_size=700)
    edges.dst[:1].to_csv("labels.txt", index=False, header=False)
    same_as_one_machine(["a.csv", "b.csv.gz"], device=device, symmetrize=True)
    same_as_one_machine(
        "t.parquet", device=device, labels="labels.txt", unknown="append", edge_ids=True
    )
    same_as_one_machine("t.parquet", device=device, bipartite=True)


def test_a_parquet_folder_is_one_table(same_as_one_machine):
    edges = table(lambda ids: ids % 5).rename(columns={"src": "a", "dst": "b"})
    edges[["a", "b", "weight"]].to_parquet("keyed", partition_cols=["a"], row_group_size=200)
    Path("mixed").mkdir()
    edges[:1000].to_parquet("mixed/0.parquet")
    edges[1000:2000][["weight", "b", "a"]].to_parquet("mixed/000001_0")
    edges[2000:].set_index("a").to_parquet("mixed/2.pq")
    expected = csrforge.build(edges.a, edges.b).indices
    for folder in ("keyed", "mixed"):
        assert np.array_equal(same_as_one_machine(folder).indices, expected)


def test_small_and_declared_inputs(same_as_one_machine):
    matrix = (
        "%%MatrixMarket matrix coordinate integer skew-symmetric\n%\n9 9 3\n2 1 5\n3 1 6\n5 4 7\n"
    )
    texts = {
        "empty.txt": "",
        "m.mtx": matrix,
        "late.txt": "# Nodes: 2 Edges: 2\n1 2\r\r2 1",
        "gaps.txt": "# Undirected, with 3 nodes and 3 edges\n10 30 1\n30 10 1\n20 10 2\n",
        "counts.txt": "4 3\n0 1\n1 2\n2 3\n",
        "matrix.csv": ",a,b,c\na,0,2,0\nb,0,0,3\nc,4,0,0\n",
        "c.csv": "user,item,rating\n1,1,5\n2,1,3\n",
        "d.csv": "rating,item,user\n4,7,2\n",
        "a.txt": "from to\nx y\n",
        "b.txt": "1 2\n",
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    alone = ["empty.txt", "m.mtx", "late.txt", "gaps.txt", "counts.txt", "matrix.csv"]
    for inputs in (*alone, ["empty.txt", "a.txt", "b.txt"], ["c.csv", "d.csv"]):
        same_as_one_machine(inputs, {"shards": 4, "part_bytes": 7})
    Path("m.mtx").write_text(matrix.removesuffix("5 4 7\n"))
    with pytest.raises(csrforge.DataError, match="announces 3 edges but 2"):
        same_as_one_machine("m.mtx", {"part_bytes": 20})


def test_shards_are_balanced_and_load_alone(same_as_one_machine):
    table(size=60_000).to_csv("edges.csv", index=False)
    whole = same_as_one_machine("edges.csv", {"shards": 4, "part_bytes": 500_000})
    shards = [csrforge.load_shard("shards", index) for index in range(4)]
    assert max(s.num_edges for s in shards) <= 1.1 * 15_000 + np.diff(whole.offsets).max()
    for shard in shards:
        starts = whole.offsets[shard.first_row :][: len(shard.offsets)]
        assert np.array_equal(shard.offsets, starts - starts[0])
        assert np.array_equal(shard.indices, whole.indices[starts[0] : starts[-1]])


def test_a_bad_line_fails_the_job_and_keeps_an_older_folder(client):
    Path("good.txt").write_text("0 1\n" * 9000)
    Path("bad.txt").write_text("# top\n" + "0 1\n" * 6000 + "0 x\n" + "0 1\n" * 6000 + "y 0\n")
    convert("good.txt", "shards", client)
    older = Path("shards/manifest.json").read_text()
    with pytest.raises(csrforge.DataError, match=r"bad\.txt:6002: ") as caught:
        convert(["good.txt", "bad.txt"], "shards", client, **SMALL)
    assert (Path(caught.value.path).name, caught.value.line) == ("bad.txt", 6002)
    assert Path("shards/manifest.json").read_text() == older
    assert sorted(path.name for path in Path().iterdir()) == ["bad.txt", "good.txt", "shards"]
    with pytest.raises(csrforge.DataError, match="more than shards"):
        convert("good.txt", ".", client)


@pytest.mark.parametrize("task", ["read-", "build_shard"])
def test_a_killed_worker_changes_nothing(same_as_one_machine, client, task):
    mark = Path("killed").absolute()

    class KillOnce(distributed.WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if str(key).startswith(task) and finish == "memory" and not mark.exists():
                mark.touch()
                os.kill(os.getpid(), signal.SIGKILL)

    table(lambda ids: "v" + ids.astype(str)).to_csv("edges.csv", index=False)
    client.register_plugin(KillOnce(), name="killer")
    same_as_one_machine("edges.csv", symmetrize=True)
    client.wait_for_workers(2)
    client.unregister_worker_plugin("killer")
    assert mark.exists()


def test_the_command_starts_its_own_cluster():
    Path("edges.gz").write_bytes(gzip.compress(b"0 1 5\n1 2 6\n"))
    words = ["edges.gz", "-o", "shards", "--symmetrize", "--weight", "3", "--json"]
    summary = json.loads(
        subprocess.check_output([sys.executable, "-m", "csrforge.distributed", *words])
    )
    assert summary["num_edges"] == csrforge.read("shards").num_edges == 4


def five_columns(edge_ids):
    return {
        "small": -edge_ids.astype(np.int32),
        "pair": 0.5 * edge_ids,
        "single": edge_ids.astype(np.float32),
        "large": edge_ids.astype(np.int64) << 35,
        "double": 1 / (edge_ids + 1.0),
    }


@pytest.mark.parametrize("options", [{}, {"symmetrize": True, "duplicates": "last"}])
def test_every_column_of_the_edge_table_reaches_its_shard(client, options):
    safetensors = pytest.importorskip("safetensors.numpy")
    path = str(Path("edges.csv").absolute())
    columns = five_columns(np.arange(len(table())))
    table()[["src", "dst"]].assign(**columns).to_csv(path, index=False)
    kept = [f"{name}:{values.dtype}" for name, values in columns.items()]
    convert(path, "shards", client, shards=3, part_bytes=5000, attributes=kept, **options)

    shards = [safetensors.load_file(file) for file in sorted(Path("shards").glob("shard-*"))]
    assert len(shards) == 3
    edge_ids = np.asarray(csrforge.read(path, edge_ids=True, **options).edge_ids)
    for name, expected in five_columns(edge_ids).items():
        stored = np.concatenate([shard[f"attribute.{name}"] for shard in shards])
        assert stored.tobytes() == expected.tobytes(), name


def test_a_table_of_vertices(same_as_one_machine):
    table(lambda ids: "v" + ids.astype(str)).to_csv("e.csv", index=False)
    ids = [f"v{at}" for at in range(310)][::-1]
    pd.DataFrame({"id": ids, "rank": range(310)}).to_parquet("v.parquet")
    graph = same_as_one_machine("e.csv", vertex_table="v.parquet", vertex_attributes=["rank"])
    assert (graph.labels.tolist(), graph.vertex_attributes["rank"].tolist()) == (
        ids,
        list(range(310)),
    )


@pytest.mark.parametrize("extension", ["csv", "parquet"])
def test_a_schema_gives_a_folder_of_shards_for_each_relation(client, extension):
    edges = table().assign(
        item=lambda frame: "i" + (frame.dst * 7).astype(str), time=range(3000, 0, -1)
    )
    getattr(edges, f"to_{extension}")(f"e.{extension}", index=False)
    pd.DataFrame({"id": range(320, -1, -1), "age": 3}).to_csv("users.csv", index=False)
    Path("s.toml").write_text(f"""
        vertices.user = {{table = "users.csv", attribute = "age"}}
        vertices.item = {{}}
        [[edges]]
        type = ["user", "buys", "item"]
        table = "e.{extension}"
        source = "src"
        target = "item"
        attribute = "time"
        order_by = "time"
        where = "source != 0"
        reverse = "bought_by"
        [[edges]]
        type = ["user", "knows", "user"]
        table = "e.{extension}"
        source = "src"
        target = "dst"
        duplicates = "max"
    """)
    summary = convert("s.toml", "shards", client, **SMALL)
    whole, joined = csrforge.read("s.toml"), csrforge.read("shards")
    assert (summary["num_edges"], summary["shards"]) == (whole.num_edges, 9)
    assert joined.edge_types == whole.edge_types
    assert joined.vertex_attributes["user"]["age"].tolist() == [3] * 321
    for kind, graph in whole.items():
        for other in (joined[kind], csrforge.read(Path("shards", ":".join(kind)))):
            pd.testing.assert_frame_equal(other.to_pandas(), graph.to_pandas())
            assert other.offsets.tolist() == graph.offsets.tolist()
