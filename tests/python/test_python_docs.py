"""The Python in the manual runs, and prints what it shows."""

import inspect
import re
from pathlib import Path

import pytest
from helpers import ROOT
from scripts import script

import gridstep


@pytest.mark.parametrize(
    ("page", "picture"),
    [("docs/how-to/python.md", "spots.png"), ("docs/tutorials/waves.md", "shot.png")],
)
def test_the_examples(page, picture):
    text = (ROOT / page).read_text()
    code, shown = (re.findall(rf"```{kind}\n(.*?)```", text, re.S) for kind in ("python", "text"))
    env = {"MPLBACKEND": "agg", "MPLCONFIGDIR": "."}
    assert script("\n".join(code), env=env) == "".join(shown)
    assert Path(picture).exists()


def test_all_that_is_public_has_a_docstring():
    public = {name: getattr(gridstep, name) for name in gridstep.__all__}
    public |= {k: v for k, v in inspect.getmembers(gridstep.Simulation) if not k.startswith("_")}
    assert [name for name, item in public.items() if not item.__doc__] == []
