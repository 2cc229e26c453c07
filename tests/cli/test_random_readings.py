"""Random graphs in random layouts are read rightly or refused, and seldom refused."""

import random
import re
import shlex
import string

import pytest


def random_graph(draw):
    vertices = draw.choice([12, 40, 300, 5000, 100_000])
    count = min(draw.choice([20, 100, 1000, 6000]), vertices * vertices // 4)
    power = draw.choice([1, 1, 3])
    pairs = {tuple(int(vertices * draw.random() ** power) for _ in range(2)) for _ in range(count)}
    edges = sorted(pair for pair in pairs if pair[0] != pair[1])
    if draw.random() < 0.5:
        draw.shuffle(edges)
    return edges


def random_names(draw):
    def word(vertex):
        own = random.Random(vertex)
        return "".join(own.choices(string.ascii_lowercase, k=own.randint(5, 9)))

    return draw.choice(
        [
            str,
            str,
            lambda vertex: str(vertex + 1),
            lambda vertex: str(1000 + 37 * vertex),
            lambda vertex: f"n{vertex}",
            lambda vertex: word(vertex).title(),
            word,
        ]
    )


def random_table(draw):
    """Give the text, and its edges as they are written."""
    name = random_names(draw)
    edges = [(name(source), name(target)) for source, target in random_graph(draw)]
    most = draw.choice([1, 5, 100, 10_000])
    further = {
        "cost": lambda _: str(draw.randint(1, most)),
        "score": lambda _: f"{draw.random():.4f}",
        "stamp": lambda row: str(1_500_000_000 + 60 * row + draw.randrange(60)),
        "date": lambda _: f"20{draw.randint(10, 25)}-0{draw.randint(1, 9)}-11",
        "kind": lambda _: draw.choice(["is_a", "part_of", "near_to"]),
    }
    columns = ["p", "q", *draw.sample(sorted(further), draw.choice([0, 1, 1, 2, 3]))]
    if len(columns) > 2 and columns[2] in ("stamp", "date", "kind") and draw.random() < 0.4:
        columns.insert(1 if columns[2] == "kind" else 0, columns.pop(2))
    rows = [
        [(further | {"p": lambda _, s=s: s, "q": lambda _, t=t: t})[c](row) for c in columns]
        for row, (s, t) in enumerate(edges)
    ]
    ends = draw.choice([None, None, ("source", "target"), ("user_a", "user_b"), ("giver", "taker")])
    # Above nothing but words that seldom come again, two unknown words could be an edge.
    has_numbers = edges[0][0].isdigit() or (len(columns) > 2 and "kind" not in columns)
    if ends and (ends[0] != "giver" or has_numbers):
        rows.insert(0, [dict(zip("pq", ends, strict=True)).get(c, c) for c in columns])
    separator = draw.choice(",\t ;")
    return "".join(separator.join(row) + "\n" for row in rows), edges


@pytest.mark.parametrize("seed", range(3))
def test_a_random_table_is_read_rightly_or_refused(csrforge, seed):
    def read(text, *options):
        words = ["convert", "-", "-o", "-", "--output-format", "csv", "--quiet", *options]
        done = csrforge(*words, stdin=text, status=None)
        return done, sorted(tuple(line.split(",")[:2]) for line in done.stdout.splitlines()[1:])

    draw = random.Random(seed)
    refusals = []
    for _ in range(100):
        text, edges = random_table(draw)
        done, found = read(text)
        assert done.returncode == 1 or found == sorted(edges), text[:300]
        if done.returncode == 1:
            refusals.append(done.stderr)
            offers = re.findall(r"pass (.*?) for the first edge", done.stderr)
            followed = [
                read(text, *shlex.split(re.sub(", | and ", " ", offer))) for offer in offers
            ]
            assert all(done.returncode == 0 for done, _ in followed), done.stderr
            assert sorted(edges) in [found for _, found in followed], done.stderr
    assert len(refusals) <= 4, refusals
