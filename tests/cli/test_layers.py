"""Dependencies point one way, between modules and as docs/reference/architecture.md says."""

import graphlib
import re

import pytest
from helpers import ROOT

SRC = ROOT / "src"
SOURCES = [*SRC.rglob("*.[ch]"), *SRC.rglob("*.[ch]pp")]
TABLE = (ROOT / "docs/reference/architecture.md").read_text()
USES = {
    folder: re.findall(r"`(.+?)`", uses)
    for folder, uses in re.findall(r"^\| `([a-z/]+)` \|[^|]*\|([^|]*)\|$", TABLE, re.MULTILINE)
}


def layer_of(path):
    """The deepest folder of the table that holds it."""
    return next(str(folder) for folder in path.relative_to(SRC).parents if str(folder) in USES)


def below(layer):
    return {layer}.union(*map(below, USES[layer]))


def includes(path):
    """The headers in src that it includes. Those in kernels/shared include none of them."""
    names = re.findall(r'^#include "(?!shared/)(.+)"', path.read_text(), re.MULTILINE)
    return [SRC / name if "/" in name else SRC / "include" / name for name in names]


EDGES = [(path, header) for path in SOURCES for header in includes(path)]


def order_modules(edges):
    """A module is a source file and the header of its name. Raises CycleError for a circle."""
    graph = graphlib.TopologicalSorter()
    for path, header in edges:
        if path.with_suffix("") != header.with_suffix(""):
            graph.add(path.with_suffix(""), header.with_suffix(""))
    return list(graph.static_order())


def test_each_folder_includes_only_what_it_may():
    assert len(EDGES) > 500
    assert [(a, b) for a, b in EDGES if layer_of(b) not in below(layer_of(a))] == []


def test_no_modules_include_each_other():
    assert len(order_modules(EDGES)) > 200
    with pytest.raises(graphlib.CycleError):
        order_modules([*EDGES, (SRC / "base" / "error.c", SRC / "sim" / "sim.h")])


def test_the_programs_know_only_the_public_header():
    assert [path.name for path in (SRC / "include").iterdir()] == ["gridstep.h"]
    for program in ("apps/cli", "apps/viewer", "apps/mpi"):
        assert {layer for layer in below(program) if "apps/" not in layer} == {"base", "include"}


def test_only_the_reference_is_known_above_the_backends():
    assert {layer for layer in below("features") if "backends/" in layer} == {"backends/reference"}


def test_the_library_names_no_command_line_flag():
    library = [path for path in SOURCES if "apps/" not in layer_of(path)]
    assert len(library) > 200
    assert [
        path for path in library if re.search(r'[" (]--[a-z]{2,}\b(?![-.\[)])', flags(path))
    ] == []


def flags(path):
    """Its strings and comments, where a flag could stand."""
    return " ".join(re.findall(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', path.read_text(), re.DOTALL))


def test_each_outside_interface_has_one_home():
    for header, home in (("CL/", "device"), ("mpi.h", "apps/mpi"), ("SDL", "apps/viewer")):
        users = [path for path in SOURCES if f"#include <{header}" in path.read_text()]
        assert {layer_of(path) for path in users} == {home}
