"""Writes WebGraph's BV format from its description, for the tests to read."""

from itertools import groupby


def unary(value):
    return "0" * value + "1"


def gamma(value):
    digits = f"{value + 1:b}"
    return "0" * (len(digits) - 1) + digits


def zeta(value, k):
    level = ((value + 1).bit_length() - 1) // k
    low, width = 1 << level * k, (level + 1) * k
    if value + 1 >= 2 * low:
        return unary(level) + f"{value + 1:0{width}b}"
    return unary(level) + (f"{value + 1 - low:0{width - 1}b}" if width > 1 else "")


def natural(value):
    return 2 * value if value >= 0 else -2 * value - 1


def blocks_of(earlier, row):
    runs = [(copied, len(list(run))) for copied, run in groupby(entry in row for entry in earlier)]
    lengths = ([0] if runs and not runs[0][0] else []) + [length for _, length in runs[:-1]]
    return gamma(len(lengths)) + "".join(gamma(size - (at > 0)) for at, size in enumerate(lengths))


def own_entries(vertex, entries, shortest, k):
    bits = ""
    if entries and shortest:
        runs = [
            [e for _, e in run] for _, run in groupby(enumerate(entries), lambda p: p[1] - p[0])
        ]
        intervals = [run for run in runs if len(run) >= shortest]
        entries = [entry for run in runs if len(run) < shortest for entry in run]
        bits = gamma(len(intervals))
        for at, run in enumerate(intervals):
            bits += gamma(run[0] - intervals[at - 1][-1] - 2 if at else natural(run[0] - vertex))
            bits += gamma(len(run) - shortest)
    for at, entry in enumerate(entries):
        bits += zeta(entry - entries[at - 1] - 1 if at else natural(entry - vertex), k)
    return bits


def packed(bits):
    size = -(-len(bits) // 8)
    return int(bits.ljust(8 * size, "0") or "0", 2).to_bytes(size)


def webgraph(rows, choose, window=7, shortest=4, k=3):
    """Give the three files of sorted rows. `choose(most)` picks how far back a row refers."""
    codes = []
    for vertex, row in enumerate(rows):
        bits = gamma(len(row))
        distance = choose(min(window, vertex)) if row else 0
        if row and window:
            bits += unary(distance)
        if distance:
            bits += blocks_of(rows[vertex - distance], set(row))
        rest = sorted(set(row) - set(rows[vertex - distance] if distance else []))
        codes.append(bits + own_entries(vertex, rest, shortest, k))
    properties = (
        "#BVGraph properties\ngraphclass=it.unimi.dsi.webgraph.BVGraph\nversion=0\n"
        f"nodes={len(rows)}\narcs={sum(map(len, rows))}\nwindowsize={window}\n"
        f"minintervallength={shortest}\nzetak={k}\ncompressionflags=\n"
    )
    return {
        "g.graph": packed("".join(codes)),
        "g.properties": properties,
        "g.offsets": packed(gamma(0) + "".join(gamma(len(code)) for code in codes)),
    }
