"""Dependencies point one way, as the table in docs/architecture.md says."""

import re

from helpers import ROOT

SRC = ROOT / "src"
TABLE = (ROOT / "docs" / "architecture.md").read_text().split("\n## ")[0]
USES = {
    folder: re.findall(r"`(.+?)`", uses)
    for folder, uses in re.findall(r"^\| `(\S+)` \|.*\|(.*)\|$", TABLE, re.MULTILINE)
}


def layer_of(path):
    """The deepest folder of the table that holds it."""
    return next(str(folder) for folder in path.relative_to(SRC).parents if str(folder) in USES)


def below(layer):
    return {layer}.union(*map(below, USES[layer]))


def includes(path):
    names = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
    return [SRC / name if "/" in name else SRC / "include" / name for name in names]


def test_each_folder_includes_only_what_it_may():
    edges = [(path, header) for path in SRC.rglob("*.[ch]") for header in includes(path)]
    assert len(edges) > 500
    assert [(a, b) for a, b in edges if layer_of(b) not in below(layer_of(a))] == []


def test_each_outside_interface_has_one_home():
    for header, home in (("CL/", "device"), ("mpi.h", "apps/mpi"), ("SDL", "apps/viewer")):
        users = [path for path in SRC.rglob("*.[ch]") if f"#include <{header}" in path.read_text()]
        assert {layer_of(path) for path in users} == {home}
