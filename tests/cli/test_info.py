"""gridstep info, and --rules-dir."""

import gzip
import json
from pathlib import Path

import numpy as np
from helpers import gridstep, run

RULE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"


def info(*files, **options):
    return [json.loads(x) for x in gridstep("info --json", *files, **options).stdout.splitlines()]


def test_a_pattern():
    text = "#CXRLE Pos=-4,9 Gen=7\n#N Pair\n#C One\n#C Two\nx = 9, y = 9, rule = /2/3\n.AB!"
    Path("p.gz").write_bytes(gzip.compress(text.encode()))
    facts = info("p.gz")[0]
    assert (facts["format"], facts["gzipped"], facts["name"]) == ("RLE", True, "Pair")
    assert (facts["size"], facts["origin"], facts["stated_size"]) == ([2, 1], [-3, 9], [9, 9])
    assert (facts["population"], facts["highest_state"], facts["step"]) == (2, 2, 7)
    printed = gridstep("info -", input=text).stdout
    assert "size        2x1 at -3,9\nheader      9x9\ncomments    One\n            Two\n" in printed


def test_a_pattern_too_large_to_run():
    nodes = [f"{level} {level - 3} 0 0 {level - 3}" for level in range(4, 101)]
    Path("huge.mc").write_text("\n".join(["[M2]", "*$", *nodes, ""]))
    assert abs(info("huge.mc")[0]["population"] / 2**97 - 1) < 1e-5
    assert "population  1.584563e+29" in gridstep("info huge.mc").stdout


def test_other_kinds_and_a_bad_file_among_them():
    np.save("a.npy", np.zeros((3, 5), np.float32))
    Path("Fade.rule").write_text(RULE)
    files = ("a.npy", "none.rle", "gray-scott", "Fade.rule")
    array, model, rule = info(*files, status=2)
    assert (array["kind"], array["type"], array["shape"]) == ("array", "float32", [3, 5])
    assert (model["fields"], model["params"]["F"], model["size"]) == (["u", "v"], 0.035, [256] * 2)
    assert (rule["name"], rule["states"], rule["neighbours"]) == ("Fade", 3, 4)
    done = gridstep("info", *files, status=2)
    for line in ("shape       (3, 5)", "params      Du=0.16, Dv=0.08", "states      3"):
        assert line in done.stdout
    assert "none.rle" in done.stderr
    assert "name a file" in gridstep("info", status=2).stderr


def test_rules_dir_repeats():
    for folder in ("one", "two"):
        Path(folder).mkdir()
    Path("two/Fade.rule").write_text(RULE)
    line = "glider --rule Fade --steps 1 --device reference"
    assert run(f"{line} --rules-dir one --rules-dir two")["rule"] == "Fade"
    assert "Fade" in gridstep(f"run {line} --rules-dir one", status=2).stderr
    assert "'three' is not a folder" in gridstep(f"run {line} --rules-dir three", status=2).stderr


def test_a_vti_is_named_as_one():
    run("heat --size 8 --steps 0 --device reference -o u.vti")
    for line in ("info u.vti", "run u.vti --steps 1"):
        assert "a VTK image" in gridstep(line, status=2).stderr


def test_a_models_scalars_tables_points_and_probes():
    Path("m.yaml").write_text("""
size: [4]
params: {a: 0.1}
scalars: {time: 0.3, n: {type: int32, init: 16777217}}
tables: {w: [1, 2]}
points: {here: [[1]], there: [[2]]}
fields: {u: }
update: u' = u + a*w[t]; n' = n + 1
probes: {p: {value: u, at: here}}
""")
    run("m.yaml --steps 2 --device reference -o m.snap")
    for found, n in zip(info("m.yaml", "m.snap"), (16777217, 16777219), strict=True):
        assert (found["params"], found["scalars"]) == ({"a": 0.1}, {"time": 0.3, "n": n})
        assert (found["tables"], found["points"], found["probes"]) == (
            ["w"],
            ["here", "there"],
            ["p"],
        )
    assert gridstep("info m.yaml").stdout.splitlines()[-5:] == [
        "params      a=0.1",
        "scalars     time=0.3, n=16777217",
        "tables      w",
        "points      here, there",
        "probes      p",
    ]
