"""Typed graphs, checked against joins in pandas."""

import json
import pickle
import random
from pathlib import Path

import csrforge
import numpy as np
import pandas as pd
import pytest


def write_schema(name, vertices, edges):
    def keys(entry):
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in entry.items())

    sets = [f"[vertices.{set_name}]\n{keys(entry)}" for set_name, entry in vertices.items()]
    Path(name).write_text("".join(sets + [f"[[edges]]\n{keys(entry)}" for entry in edges]))
    return name


def random_shop(seed):
    """Users have a table, items are the ids that occur, and shops have a count."""
    choose, draw = random.Random(seed), np.random.default_rng(seed)
    count, size = choose.choice([(3, 4), (30, 100), (2000, 30_000)])
    spellings = [int, lambda n: (n - 5) * 10**13, "k{}".format]
    keys = np.array(list(map(choose.choice(spellings), draw.permutation(count).tolist())))
    items = np.array(list(map(choose.choice(spellings), range(3, 3 + 2 * count))))
    return {
        "users": pd.DataFrame(
            {"joined": draw.permutation(count), "id": keys, "shop": draw.integers(5, size=count)}
        ),
        "buys": pd.DataFrame(
            {
                "u": draw.choice(keys, size),
                "i": draw.choice(items, size),
                "time": draw.integers(9, size=size),
            }
        ),
        "likes": pd.DataFrame({"u": draw.choice(keys, size), "i": draw.choice(items, size)}),
        "follows": pd.DataFrame({"a": draw.choice(keys, size), "b": draw.choice(keys, size)}),
    }


def shop_schema(tables):
    def relation(kind, table, source, target, **more):
        return {
            "type": kind.split(),
            "table": tables[table],
            "source": source,
            "target": target,
            "weight": "none",
            **more,
        }

    return {
        "vertices": {
            "user": {"table": tables["users"], "attribute": ["joined"]},
            "item": {},
            "shop": {"count": 6},
        },
        "edges": [
            relation(
                "user buys item",
                "buys",
                "u",
                "i",
                attribute=["time"],
                order_by="time",
                reverse="bought_by",
            ),
            relation("user likes item", "likes", "u", "i", duplicates="first", reverse="liked_by"),
            relation("user follows user", "follows", "a", "b", order_by="source.joined"),
            relation("user visits shop", "users", "id", "shop"),
        ],
    }


def stored_shop(tables, extension="csv", name="shop"):
    for table, frame in tables.items():
        getattr(frame, f"to_{extension}")(f"{name}-{table}.{extension}", index=False)
    return write_schema(
        f"{name}.toml", **shop_schema({table: f"{name}-{table}.{extension}" for table in tables})
    )


def joined_rows(tables):
    """Give each set's keys, and each relation's entries by vertex number, in their order."""
    users, buys, likes, follows = tables.values()
    keys = {"user": users.id.tolist(), "item": sorted({*buys.i, *likes.i}), "shop": list(range(6))}

    def rows(kind, sources, targets, order=None):
        ends = [
            pd.Index(keys[name]).get_indexer(ids)
            for name, ids in zip(kind[::2], (sources, targets), strict=True)
        ]
        frame = pd.DataFrame(
            {"s": ends[0], "t": ends[1], "by": ends[0] if order is None else list(order)}
        )
        return kind, frame.sort_values(["t", "by"], kind="stable")

    likes = likes.drop_duplicates()
    return keys, dict(
        [
            rows(("user", "buys", "item"), buys.u, buys.i, buys.time),
            rows(("item", "bought_by", "user"), buys.i, buys.u, buys.time),
            rows(("user", "likes", "item"), likes.u, likes.i),
            rows(("item", "liked_by", "user"), likes.i, likes.u),
            rows(
                ("user", "follows", "user"),
                follows.a,
                follows.b,
                users.set_index("id").joined[follows.a],
            ),
            rows(("user", "visits", "shop"), users.id, users.shop),
        ]
    )


def keys_of(graph, name):
    labels = graph.labels[name]
    return list(range(graph.num_vertices[name])) if labels is None else labels.tolist()


@pytest.mark.parametrize("seed", range(24))
def test_rows_agree_with_joins(device, seed):
    tables = random_shop(seed)
    if seed % 4 == 0:
        graph = csrforge.build_typed(shop_schema(tables), device=device).to("cpu")
    else:
        schema = stored_shop(tables, "parquet" if seed % 4 == 1 else "csv")
        csrforge.convert(
            schema, "shop.csr", device=device, memory_limit="8M" if seed % 3 == 0 else None
        )
        graph = csrforge.load("shop.csr")
    keys, relations = joined_rows(tables)
    assert {name: keys_of(graph, name) for name in graph.vertex_types} == keys
    assert graph.vertex_attributes["user"]["joined"].tolist() == tables["users"].joined.tolist()
    assert set(graph) == relations.keys()
    for kind, rows in relations.items():
        own = graph[kind]
        assert own.shape == (len(keys[kind[0]]), len(keys[kind[2]]))
        assert own.offsets.tolist() == rows.t.searchsorted(range(own.shape[1] + 1)).tolist()
        assert own.indices.tolist() == rows.s.tolist(), kind
        assert not own.order_by or own.attributes[own.order_by].tolist() == rows.by.tolist()


@pytest.mark.parametrize("seed", range(8))
def test_growing_gives_the_edges_of_building_at_once(device, seed):
    tables = random_shop(seed)
    halves = [
        {name: frame if name == "users" else frame[at::2] for name, frame in tables.items()}
        for at in range(2)
    ]
    csrforge.convert(stored_shop(halves[0]), "g.csr", device=device)
    items = keys_of(csrforge.load("g.csr"), "item")
    more = Path(stored_shop(halves[1], "parquet", "more"))
    more.write_text(more.read_text().rpartition("[[edges]]")[0])
    csrforge.convert(["g.csr", more], "g.csr", device=device)
    grown, whole = csrforge.load("g.csr"), csrforge.build_typed(shop_schema(tables))
    assert keys_of(grown, "item") == items + sorted(set(keys_of(whole, "item")) - set(items))
    assert grown.edge_types == whole.edge_types
    for kind, graph in grown.items():
        assert graph.order_by == whole[kind].order_by
        assert sorted(graph.to_pandas().to_numpy().tolist()) == sorted(
            whole[kind].to_pandas().to_numpy().tolist()
        )


def test_a_set_is_names_if_any_relation_has_names(device):
    edges = [
        {"type": "a:x:a", "table": {"source": [10, 9], "target": [9, 100]}},
        {"type": "a:y:a", "table": {"source": ["9"], "target": ["one"]}},
    ]
    graph = csrforge.build_typed(vertices={"a": {}}, edges=edges, device=device).to("cpu")
    assert keys_of(graph, "a") == ["10", "100", "9", "one"]
    assert graph["a:x:a"].to_pandas().to_numpy().tolist() == [["9", "100"], ["10", "9"]]
    assert graph["a:y:a"].successors("9") == ["one"]


def test_copies_and_single_relations_are_the_same_graph(device):
    schema = stored_shop(random_shop(1))
    graph = csrforge.read(schema, device=device)
    graph.save("a.csr")
    pickle.loads(pickle.dumps(graph)).save("b.csr")
    csrforge.read("a.csr", device=device).save("c.csr")
    assert Path("a.csr").read_bytes() == Path("b.csr").read_bytes() == Path("c.csr").read_bytes()
    for kind, own in graph.to("cpu").items():
        for path in (schema, "a.csr"):
            picked = csrforge.read(path, edge_type=":".join(kind))
            pd.testing.assert_frame_equal(picked.to_pandas(), own.to_pandas())
            assert picked.shape == own.shape
    with pytest.raises(csrforge.Error, match="user:buys:item"):
        csrforge.convert("a.csr", "a.mtx")


SCHEMA = """[vertices.user]
table = "broken.parquet"
attribute = ["joined"]

[vertices.item]

[[edges]]
type = ["user", "buys", "item"]
table = "broken.parquet"
attribute = ["time"]
order_by = "time"
reverse = "bought_by"
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("[vertices.item]", "[vertices.item", 5, "not TOML"),
        ("[vertices.item]", "[vertice.item]", 5, "vertices"),
        ("[vertices.item]", "[vertices.item]\ncount = -1", 6, "count"),
        ("[vertices.item]", '[vertices.item]\nid = "a"', 5, "has no table"),
        ('"item"]', '"itme"]', 8, "'itme'.*mean 'item'"),
        (', "item"]', "]", 8, "three names"),
        ('"buys"', '"a:b"', 8, "a:b"),
        ("order_by", "orderby", 11, "order_by"),
        ('order_by = "time"', 'order_by = "when"', 8, "not among the attributes"),
        ('order_by = "time"', 'order_by = "source.born"', 8, "'born', which is no attribute"),
        ('order_by = "time"', 'duplicates = "add"', 11, "sum"),
        ('order_by = "time"', "symmetrize = true", 8, "reverse"),
        ('order_by = "time"', 'reorder = "degree"', 11, "no key of a relation"),
        ('"bought_by"', "true", 12, "name of the reverse"),
        ('"item"]\ntable = "broken', '"item"]\ntable = "absent', 9, "no table"),
    ],
)
def test_a_mistake_in_a_schema_is_named_before_any_table_is_read(old, new, line, words):
    Path("broken.parquet").write_text("PAR1")
    Path("s.toml").write_text(SCHEMA.replace(old, new))
    with pytest.raises(csrforge.DataError, match=words) as caught:
        csrforge.read("s.toml")
    assert (Path(caught.value.path).name, caught.value.line) == ("s.toml", line)


def test_an_end_that_its_set_lacks_is_refused(device):
    tables = random_shop(1)
    tables["users"] = tables["users"][1:]
    with pytest.raises(csrforge.DataError, match=r"shop-users\.csv"):
        csrforge.read(stored_shop(tables), device=device)
    tables = random_shop(1)
    tables["users"].loc[0, "shop"] = 6
    with pytest.raises(csrforge.DataError, match="6"):
        csrforge.read(stored_shop(tables), device=device)
