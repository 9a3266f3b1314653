"""The project's own recordings, which tests/record_goldens.sh made, still replay exactly."""

import json

import numpy as np
import pytest
from helpers import ROOT, gridstep
from snapshots import manifest_of

GOLDENS = ROOT / "tests" / "goldens"
NAMES = sorted(str(path.relative_to(GOLDENS))[:-5] for path in GOLDENS.rglob("*.snap"))
EXAMPLES = sorted(path.stem for path in (GOLDENS / "examples").iterdir())


def test_every_example_has_a_golden():
    listed = json.loads(gridstep("list --json").stdout)["examples"]
    assert sorted(example["name"] for example in listed) == EXAMPLES


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_still_what_was_recorded(name):
    """A golden has its own model and start, so `check` would not see the example change."""
    golden = GOLDENS / "examples" / f"{name}.snap"
    manifest = manifest_of(golden)
    size = "--size " + "x".join(map(str, manifest["grid"]["size"])) if "model" in manifest else ""
    gridstep(f"run {name} {size} --until {manifest['step']} --device reference -o now.snap")
    gridstep("diff now.snap", golden)


def test_every_golden_passes_on_the_reference():
    result = json.loads(gridstep("check --json --device reference", GOLDENS).stdout)
    assert [check["ok"] for check in result["checks"]] == [True] * len(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_a_golden_passes_on_the_device(name):
    hashes = np.load(GOLDENS / f"{name}.snap")["recording/hashes"]
    assert len(set(hashes)) >= min(3, len(hashes)), "it is too dull"
    gridstep("check --strategy auto", GOLDENS / f"{name}.snap")
