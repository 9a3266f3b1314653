"""A macrocell file as a judge sees it, for patterns that are too large to compare as RLE."""

import gzip
import hashlib
import re
from typing import NamedTuple

LEAF_LEVEL, TILE_LEVEL, TOP_LEVEL = 3, 6, 64


class Summary(NamedTuple):
    """Two files have the same one if they hold the same cells at the same place."""

    step: int
    rule: str
    cells: str  # a digest
    tile_bytes: int  # of its squares of 64x64 that are not empty, as bit planes


class Node(NamedTuple):
    """Up to LEAF_LEVEL `cells` is the states, row by row, and above it a digest."""

    level: int
    cells: bytes
    tiles: int
    quarters: tuple = ()


def leaf(line):
    rows = [*line.split("$"), *[""] * 8][:8]
    cells = bytes(cell == "*" for row in rows for cell in row.ljust(8))
    return Node(LEAF_LEVEL, cells, 1) if any(cells) else None


def join(level, quarters):
    """None is an empty square."""
    if not any(quarters):
        return None
    if level > LEAF_LEVEL:
        cells = hashlib.sha256(repr([part and part.cells for part in quarters]).encode()).digest()
    else:
        half = 2 ** (level - 1)
        parts = [part.cells if part else bytes(half * half) for part in quarters]
        cells = b"".join(
            part[y * half : (y + 1) * half]
            for pair in (parts[:2], parts[2:])
            for y in range(half)
            for part in pair
        )
    tiles = sum(part.tiles for part in quarters if part) if level > TILE_LEVEL else 1
    return Node(level, cells, tiles, quarters)


def widened(root):
    """The same cells in the middle of a root that is twice as wide."""
    corners = [
        join(root.level, [part if place == 3 - index else None for place in range(4)])
        for index, part in enumerate(root.quarters)
    ]
    return join(root.level + 1, corners)


def summarise(path):
    data = path.read_bytes()
    text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode("latin-1")
    nodes, highest = [None], 1
    for line in text.splitlines():
        if line.startswith((".", "*", "$")):
            nodes.append(leaf(line))
        elif line[:1].isdigit():
            level, *parts = map(int, line.split())
            if level == 1:
                highest = max(highest, *parts)
                nodes.append(join(1, [state and Node(0, bytes([state]), 1) for state in parts]))
            else:
                nodes.append(join(level, [nodes[part] for part in parts]))
    root = nodes[-1]
    while root and root.level < TOP_LEVEL:
        root = widened(root)
    tags = dict(re.findall(r"^#([GR]) (\S+)", text, re.MULTILINE))
    return Summary(
        int(tags.get("G", 0)),
        tags.get("R", "B3/S23"),
        root.cells.hex()[:16] if root else "",
        root.tiles * 512 * highest.bit_length() if root else 0,
    )
