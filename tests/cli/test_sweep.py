"""gridstep sweep. What no device affects is tested on the reference, which builds nothing."""

import csv
import gzip
import itertools
import json
import os
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import GRIDSTEP, SPY, gridstep, run, sweep

PLAIN = "--device reference"
MODEL = """
size: [12, 7]
params: {rate: 0.1, step: 1, seed: 0}
fields: {u: {init: "random() + seed"}, v: {init: "x"}}
update: |
  u' = u + rate*(u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - 4*u);
  v' = v*step + u;
"""
STATE = ("step", "steps", "size", "origin", "hash", "rule", "population", "fields")


@pytest.fixture(autouse=True)
def _inputs(_own_folder):
    Path("m.yaml").write_text(MODEL)
    for i in range(2):
        np.save(f"u{i}.npy", np.random.default_rng(i).random((7, 12), np.float32))


def rows_of(path="t.csv"):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def option_for(name, value):
    if name in ("seed", "soup", "rule", "size"):
        return f"--{name}={value}"
    if name.startswith("init."):
        return f"--init={name[5:]}={value}"
    return f"--set={name.removeprefix('set.')}={value}"


def assert_same_state(member, alone):
    assert [member.get(key) for key in STATE] == [alone.get(key) for key in STATE]


@pytest.mark.parametrize(
    ("common", "varied"),
    [
        ("--size 40x9", {"soup": "0.2:0.6:3", "seed": "7..8"}),
        ("--soup 0.4 --size 8", {"size": "5,70x3,33x20", "rule": "B3/S23;B36/S23"}),
        ("--soup 0.4", {"rule": "Life;B3/S23:T20,10", "seed": "18446744073709551615,1e3"}),
        ("m.yaml --set rate=9", {"rate": "0:0.25:4", "init.u": "u0.npy,u1.npy"}),
        ("m.yaml", {"seed": "1,2", "set.seed": "-1..0", "size": "12x7,5"}),
    ],
)
def test_each_member_equals_its_own_run(common, varied):
    options = [f"--vary={name}={values}" for name, values in varied.items()]
    members = sweep(f"{common} --steps 37 --table t.csv", *options)["members"]
    rows = rows_of()
    columns = [list(dict.fromkeys(row[name] for row in rows)) for name in varied]
    assert [tuple(row[name] for name in varied) for row in rows] == [*itertools.product(*columns)]
    for index, (member, row) in enumerate(zip(members, rows, strict=True)):
        own = [option_for(name, row[name]) for name in varied]
        assert_same_state(member, run(f"{common} --steps 37 {PLAIN}", *own))
        assert (member["index"], member["status"]) == (index, "ok")
        assert (row["index"], row["hash"]) == (str(index), member["hash"])
        assert list(member["values"]) == list(varied)


def test_inputs_of_every_kind_go_together_and_are_read_once():
    glider = gridstep(f"run glider --steps 9 -o - {PLAIN}").stdout
    Path("late.rle").write_text(glider)
    Path("late.gz").write_bytes(gzip.compress(glider.encode()))
    inputs = ["acorn", "-", "m.yaml", "late.gz"]
    line = "--vary seed=0,1 --until 30 --table t.csv"
    for more in ("", f"--memory 1 {PLAIN}"):
        result = sweep(f"{line} {more}", *inputs, input=glider)
        assert result["waves"] == (8 if more else 1)
        for member in result["members"]:
            name = member["input"].replace("-", "late.rle")
            alone = run(f"{name} --until 30 --seed {member['values']['seed']} {PLAIN}")
            assert_same_state(member, alone)
        rows = rows_of()
        assert [row["input"] for row in rows[::2]] == inputs
        assert (rows[2]["population"], rows[2]["v_max"], rows[4]["population"]) == ("5", "", "")
        assert float(rows[4]["v_max"]) == result["members"][4]["fields"]["v"]["max"]


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ("0:1:11", "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1"),
        ("-0.3:0.1:5", "-0.3 -0.2 -0.1 0 0.1"),
        ("1:0:4", "1 0.666666666666667 0.333333333333333 0"),
        ("2:2:1", "2"),
        ("-2..1", "-2 -1 0 1"),
        ("1e-3, +2 ,-.5", "1e-3 +2 -.5"),
        ("@values.txt", "0.25 -1"),
    ],
)
def test_forms_of_values(values, texts):
    Path("values.txt").write_bytes(b"\xef\xbb\xbf0.25\r\n\r\n# no value\n -1 ")
    result = sweep(f"m.yaml --steps 0 --table t.csv {PLAIN} --vary", f"rate={values}")
    assert [row["rate"] for row in rows_of()] == texts.split()
    assert [m["values"]["rate"] for m in result["members"]] == [float(t) for t in texts.split()]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("m.yaml --vary rate", "is not NAME=VALUES"),
        ("m.yaml --vary rate=", "a value is empty"),
        ("m.yaml --vary rate=1,,2", "a value is empty"),
        ("m.yaml --vary rate=1,nan", "'nan' is not a finite number"),
        ("m.yaml --vary rate=0.1..0.5", "LOW:HIGH:COUNT takes fractions"),
        ("m.yaml --vary rate=5..1", "the smaller number comes first"),
        ("m.yaml --vary rate=0:1", "LOW:HIGH:COUNT"),
        ("m.yaml --vary rate=0:1:1", "the count '1' is not a whole number from 2"),
        ("m.yaml --vary rate=@bad.txt", "bad.txt:3: 'two'"),
        ("m.yaml --vary rate=@u0.npy", "not UTF-8 text"),
        ("m.yaml --vary rate=@/dev/null", "has no values"),
        ("m.yaml --vary rate=@none.txt", "cannot open none.txt"),
        ("m.yaml --vary rate=1 --vary set.rate=2", "given twice"),
        ("m.yaml --vary rats=1", "member 0 (rats=1): --set: unknown parameter 'rats'"),
        ("m.yaml --vary a.b=1", "the name must be"),
        ("m.yaml --vary seed=1..1e12", "1000000000000 members"),
        ("m.yaml --vary seed=1..1e6 --vary rate=0:1:1e6", "1000000000000 members"),
        ("m.yaml --vary seed=0..1e6 --sheet s.png", "a sheet is limited"),
        ("m.yaml --vary seed=0:1:3", "'0.5' is not a whole number"),
        ("--vary soup=0:2:3", "not a number from 0 to 1"),
        ("glider --vary soup=0.5", "either an input or --soup"),
        ("- --vary seed=@-", "standard input can hold one"),
        ("glider -o out.rle", "put {index} in its name"),
        ("glider -o -", "put {index} in its name"),
        ("glider --stats s.csv", "put {index} in its name"),
        ("glider --stats {index}{step}.csv", "braces must be {index}"),
        ("glider --sheet s.jpg", "end the name in .png"),
        ("glider --table - --json", "only one of"),
        ("glider --memory lots", "not a number of bytes"),
        # These lie in a late chunk, and the first would never end.
        ("m.yaml --vary rate=0.1,0,1e99", "member 2 (rate=1e99)"),
        ("m.yaml --vary init.u=u0.npy,none.npy", "member 1 (init.u=none.npy)"),
        ("m.yaml --vary init.u=u0.npy,u1.npy --vary size=12x7,9", "member 1 (init.u=u0.npy, s"),
        ("m.yaml --vary size=12x7,5 --region 0,0,6,6", "member 1 (size=5): the region"),
        ("glider --vary rule=@rules.txt --vary seed=1..9", "(rule=B9/S2 from rules.txt:2, seed=1)"),
        ("glider m.yaml --vary rule=Life;HighLife", "member 2 (input=m.yaml, rule=Life): --rule"),
        ("glider acorn none.rle", "member 2 (input=none.rle): cannot open"),
    ],
)
def test_errors_show_before_the_run(line, cause):
    Path("bad.txt").write_text("1\n\ntwo\n")
    Path("rules.txt").write_text("Life\nB9/S2\n")
    done = gridstep(f"sweep --steps 1e15 --memory 1 {PLAIN} {line}", status=2, input="")
    assert cause in done.stderr
    assert done.stdout == ""


def test_run_refuses_what_is_for_a_sweep():
    for more in ("--vary seed=1,2", "--table t.csv", "acorn"):
        assert "gridstep sweep" in gridstep(f"run glider --steps 1 {more}", status=2).stderr
    assert "braces" in gridstep("run glider --steps 1 -o {index}.rle", status=2).stderr


@pytest.mark.parametrize("device", ["", PLAIN])
def test_a_nan_is_marked_and_the_others_finish(device):
    files = "--table t.csv -o {index}.npy --stats {index}.csv --stats-every 10"
    line = f"sweep m.yaml --vary rate=0.1,40,0.2,1e30 --steps 45 --verify --json {files} {device}"
    done = gridstep(line, status=4)
    members, rows = json.loads(done.stdout)["members"], rows_of()
    assert [row["status"] for row in rows] == ["ok", "blown-up", "ok", "blown-up"]
    for index in (1, 3):
        member, rate = members[index], rows[index]["rate"]
        alone = gridstep(f"run m.yaml --set rate={rate} --steps 45 {PLAIN}", status=4).stderr
        assert alone == f"gridstep: {member['error']}\n" == f"gridstep: {rows[index]['error']}\n"
        assert alone.startswith(f"gridstep: step {member['step']}: field '{member['field']}'")
        assert alone.endswith(f"{tuple(member['cell'])}\n")
        assert f"member {index} (rate={rate}): {member['error']}" in done.stderr
        assert (member["hash"], rows[index]["hash"]) == (None, "")
        assert len(rows_of(f"{index}.csv")) == (member["step"] - 1) // 10 + 1
        assert not Path(f"{index}.npy").exists()
    assert_same_state(members[2], run(f"m.yaml --set rate=0.2 --steps 45 -o alone.npy {PLAIN}"))
    assert Path("2.npy").read_bytes() == Path("alone.npy").read_bytes()
    assert members[2]["verified"]


@pytest.mark.parametrize("device", ["", PLAIN])
def test_a_member_may_be_bad_from_the_start(device):
    np.save("nan.npy", np.full((7, 12), np.nan, np.float32))
    line = f"m.yaml --vary init.u=nan.npy,u0.npy --steps 3 --verify --sheet s.png {device}"
    members = sweep(line, status=4)["members"]
    assert [(m["status"], m["step"]) for m in members] == [("blown-up", 0), ("ok", 3)]


@pytest.mark.parametrize(
    ("common", "names"),
    [
        ("m.yaml --every 4 --region 1,2,5,4", ["{field}-{step:02}.npy", "all.vti"]),
        ("heat-1d --size 30 --every 2", ["history.png"]),
        ("--soup 0.5 --size 40x9 --every 5 --scale 2", ["{step}.png", "last.rle"]),
    ],
)
def test_files_equal_those_of_a_run(common, names):
    def files(folder):
        return " ".join(f"-o {folder}/{name}" for name in names) + f" --stats {folder}/s.csv"

    for folder in ("00", "01", "alone"):
        os.mkdir(folder)
    sweep(f"{common} --steps 11 --vary seed=4,5 {files('{index:02}')}")
    run(f"{common} --steps 11 --seed 5 {files('alone')} {PLAIN}")
    ours, theirs = ({p.name: p.read_bytes() for p in Path(d).iterdir()} for d in ("01", "alone"))
    assert ours == theirs
    assert sorted(os.listdir("00")) == sorted(ours)
    missing = gridstep(
        f"sweep {common} --steps 1e15 --vary seed=1..3 {files('{index:02}')}", status=3
    )
    assert "cannot write 02/" in missing.stderr


def test_a_failed_write_loses_no_other_result():
    os.symlink("/dev/full", "1.rle")
    line = f"sweep glider acorn pulsar --steps 5 -o {{index}}.rle --table t.csv {PLAIN}"
    assert "member 1 (input=acorn): cannot write 1.rle" in gridstep(line, status=3).stderr
    assert [row["status"] for row in rows_of()] == ["ok", "failed", "ok"]
    assert Path("2.rle").exists()


def test_a_sweep_stops_when_its_rows_cannot_be_written():
    line = f"sweep glider acorn --steps 1 --memory 1 -o {{index}}.rle {PLAIN}"
    with open("/dev/full", "w") as full:
        assert "cannot write standard output" in gridstep(line, stdout=full, status=3).stderr
    assert not Path("1.rle").exists()


def test_more_stats_files_than_can_be_open():
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))

    line = f"--soup 0.5 --size 4 --vary seed=1..210 --steps 1 --stats {{index}}.csv {PLAIN}"
    result = sweep(line, preexec_fn=few_files)
    assert rows_of("209.csv")[1]["population"] == str(result["members"][209]["population"])


def test_the_csv_keeps_text_as_text():
    names = ['=1+"2",3', "@sum", "+x", "-1.5"]
    for name in names:
        Path(name).write_text(MODEL)
    gridstep(f"sweep --steps 1 --vary step=-2 --table t.csv {PLAIN} --", *names)
    rows = rows_of()
    assert [row["input"] for row in rows] == ['\'=1+"2",3', "'@sum", "'+x", "-1.5"]
    assert (rows[0]["set.step"], rows[0]["step"]) == ("-2", "1")


def test_the_table_to_read():
    lines = gridstep(f"sweep glider acorn --steps 4 {PLAIN}").stdout.splitlines()
    hashes = [run(f"{name} --steps 4 {PLAIN}")["hash"] for name in ("glider", "acorn")]
    assert lines[0].split() == ["index", "input", "step", "population", "hash", "status"]
    assert lines[1].split() == ["0", "glider", "4", "5", hashes[0], "ok"]
    assert lines[2].index(hashes[1]) == lines[0].index("hash")
    assert "members     2" in lines


@pytest.mark.parametrize("line", ["--soup 0.5 --size 40x9", "m.yaml"])
def test_members_share_launches_buffers_and_a_queue(line):
    def watch(count):
        env = {"LD_PRELOAD": str(SPY), "SPY_LOG": f"calls{count}", "SPY_MADE": f"made{count}"}
        result = sweep(f"{line} --vary seed=1..{count} --steps 20 --strategy queued", env=env)
        assert result["launches"] == Path(f"calls{count}").read_text().count("a") == 20
        return Path(f"made{count}").read_text()

    few, many = watch(10), watch(500)
    assert many.count("q") == 1
    assert many.count("b") <= few.count("b") + 2 < 20


@pytest.mark.parametrize(("line", "memory"), [("--soup 0.5 --size 40x9", "64K"), ("m.yaml", "16K")])
def test_chunks_give_the_same_results(line, memory):
    line += " --vary seed=1..23 --steps 20"
    whole, parts = sweep(line), sweep(f"{line} --memory {memory}")
    assert (whole["waves"], parts["members"]) == (1, whole["members"])
    assert 1 < parts["waves"] < 23


@pytest.mark.parametrize(
    ("line", "grows"),
    [("--size 1500 --steps 1", False), ("--soup-size 300 --rule B2/S --steps 600", True)],
)
def test_chunks_shrink_when_the_device_runs_out(line, grows):
    line += " --soup 0.4 --vary seed=1..12"
    done = gridstep(f"sweep --json {line}", env={"LD_PRELOAD": str(SPY), "SPY_LARGEST": "2000000"})
    parts = json.loads(done.stdout)
    assert parts["members"] == sweep(line)["members"]
    assert parts["waves"] > 1
    assert ("outgrew the device" in done.stderr) == grows


def test_verify_finds_a_wrong_member():
    env = {"LD_PRELOAD": str(SPY), "SPY_DROP": "2"}
    line = (
        "sweep --soup 0.5 --size 40x9 --vary seed=1,2 --steps 3 --strategy queued --verify --json"
    )
    done = gridstep(line, env=env, status=1)
    assert [m["status"] for m in json.loads(done.stdout)["members"]] == ["differs"] * 2
    assert "member 1: at step 3" in done.stderr


@pytest.mark.skipif("LSAN_OPTIONS" in os.environ, reason="the sanitizer holds on to freed memory")
def test_host_memory_does_not_grow_with_the_chunks():
    line = f"sweep --soup 0.5 --size 4 --vary seed=1..30000 --steps 0 --memory 16K --json {PLAIN}"
    sizes = []
    with subprocess.Popen([GRIDSTEP, *line.split()], stdout=subprocess.PIPE) as process:
        for rows in (2000, 26000):
            for _ in range(rows):  # a full pipe keeps it alive
                process.stdout.readline()
            status = Path(f"/proc/{process.pid}/status").read_text()
            sizes.append(int(status.split("VmRSS:")[1].split()[0]))
        process.communicate()
    assert sizes[1] < sizes[0] + 512
