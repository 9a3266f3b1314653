"""Bad input and faults: the exit status, the message, and what is left on disk."""

import json
import os
import resource
import shutil
import stat
from pathlib import Path

import pytest
from helpers import SPY, gridstep, run, spied


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fly", "unknown command 'fly'; start with one of run, view,"),
        ("run --steps 1", "nothing to run"),
        ("run glider", "--steps N or --until N"),
        ("run glider --steps", "--steps needs a value"),
        ("run glider --steps 1 --until 2", "not both"),
        ("run glider --steps -1", "--steps: '-1'"),
        ("run glider --steps 1.5", "--steps: '1.5'"),
        ("run glider --steps 1e19", "--steps: '1e19'"),
        ("run glider --steps 10x", "--steps: '10x'"),
        ("run glider --ste 1", "unknown option '--ste'; did you mean --steps?"),
        ("run glider --steps 1 -x", "unknown option '-x'"),
        ("run glider --steps 1 --json=yes", "takes no value"),
        ("run glider acorn --steps 1", "two inputs"),
        ("run glidr --steps 1", "gridstep list"),
        ("run missing.rle --steps 1", "missing.rle: No such file"),
        ("run . --steps 1", "Is a directory"),
        ("run glider --soup 0.5 --steps 1", "not both"),
        ("run --soup 50 --steps 1", "--soup: '50'"),
        ("run --soup nan --steps 1", "--soup: 'nan'"),
        ("run --soup 0.5 --size 8 --soup-size 9x2 --steps 1", "9 cells wide"),
        ("run glider --steps 1 --size 0x5", "--size: '0x5'"),
        ("run glider --steps 1 --size 5x5x5", "two dimensions"),
        ("run glider --steps 1 --size 2000000001x1", "limited to 2000000000"),
        ("run glider --steps 1 --boundary fixed", "size"),
        ("run glider --steps 1 --size 9 --boundary mirror", "'mirror'"),
        ("run glider --steps 1 --rule B3/S23:P9,0 --boundary fixed:1", "endlessly"),
        ("run glider --steps 1 --rule B9/S", "rule 'B9/S'"),
        ("run glider --steps 1 --strategy fast", "'fast'"),
        ("run glider --steps 1 --device abacus", "'abacus'"),
        ("run glider --steps 1 --every 0", "--every: '0'"),
        ("run glider --steps 1 --region 1,2,3", "--region: '1,2,3'"),
        ("run glider --steps 1 --region 0,0,5000000000000000000,1", "--region: a region's side"),
        ("run glider --steps 1 -o - --json", "standard output"),
        ("run glider --steps 1 -o a.rle -o b.bmp", "b.bmp"),
        ("run glider --steps 1 -o {setp}.rle", "{setp}"),
        ("run glider --steps 1 -o {step.rle", "braces"),
        ("run glider --steps 1 -o a{}.rle", "braces"),
        ("bench life-1", "unknown case"),
        ("list all", "unexpected argument"),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(line, cause):
    done = gridstep(line, status=2)
    assert cause in done.stderr
    assert (done.stdout, os.listdir()) == ("", [])


def test_bad_input_names_file_and_line_and_spares_the_old_output():
    Path("out.rle").write_text("good")
    Path("in.rle").write_text("#C\n#C\nx = 1, y = 1, rule = B3/S29\no!")
    assert "in.rle:3: rule 'B3/S29'" in gridstep("run in.rle --steps 1 -o out.rle", status=2).stderr
    late = "#CXRLE Gen=9\no!"
    assert "step 9" in gridstep("run - --until 8 -o out.rle", input=late, status=2).stderr
    assert Path("out.rle").read_text() == "good"


@pytest.mark.parametrize("device", ["auto", "reference"])
@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ("--soup 0.5 --size 4000000x4000000", ""),
        ("--soup 0.5 --size 9000000000000x9000000000000", ""),
        ("--soup 0.5 --soup-size 4000000", ""),
        ("-", "1000000000000o!"),
        ("-", "o1000000000000$" + "1000000000000o$" * 999 + "!"),
    ],
)
def test_a_grid_too_large_says_what_it_needs(options, pattern, device):
    message = gridstep(f"run {options} --steps 1 --device {device}", input=pattern, status=3).stderr
    assert "iB of memory" in message


def test_without_opencl_it_says_what_to_install_and_the_reference_works():
    os.mkdir("vendors")
    env = {"OCL_ICD_VENDORS": "vendors", "OCL_ICD_FILENAMES": ""}
    for line in ("run glider --steps 1", "devices"):
        assert "pocl-opencl-icd" in gridstep(line, env=env, status=3).stderr
    assert run("glider --steps 1 --device reference", env=env)["population"] == 5


def test_an_unwritable_output_is_found_before_the_run():
    os.mkdir("folder.rle")
    for option in ("-o nowhere/out.rle", "-o folder.rle", "--stats nowhere/out.csv"):
        done = gridstep(f"run glider --steps 1e15 {option}", status=3)
        assert f"cannot write {option.split()[1]}" in done.stderr


@pytest.mark.parametrize("name", ["out.rle", "out.npy", "out.png"])
def test_a_failed_write_keeps_the_old_file_and_the_other_outputs_are_written(name):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    Path(name).write_text("good")
    line = f"run --soup 0.5 --size 4000 --steps 0 -o {name} -o -"
    done = gridstep(line, preexec_fn=limit_files, status=3)
    assert f"cannot write {name}: File too large" in done.stderr
    assert done.stdout.endswith("!\n")
    assert (os.listdir(), Path(name).read_text()) == ([name], "good")


@pytest.mark.parametrize("options", ["-o -", "--json", ""])
def test_a_full_standard_output_is_a_failure(options):
    with open("/dev/full", "w") as full:
        done = gridstep(f"run glider --steps 1 {options}", stdout=full, status=3)
    assert "standard output" in done.stderr


def test_an_array_larger_than_the_disk_is_refused():
    line = "run glider --size 8 --steps 0 --region 0,0,1000000000,1000000000 -o a.npy"
    done = gridstep(line, status=3)
    assert "--region" in done.stderr
    assert os.listdir() == []


def test_a_link_to_a_file_that_is_yet_to_be_made_is_followed():
    Path("here").mkdir()
    Path("here/first.rle").symlink_to("second")
    Path("here/second").symlink_to(Path("real").absolute())
    gridstep("run glider --steps 0 --device reference -o here/first.rle")
    assert Path("here/first.rle").is_symlink()
    assert Path("real").read_text().endswith("3o!\n")


def test_replacing_a_file_keeps_its_mode_and_its_links():
    Path("real.rle").write_text("old")
    os.chmod("real.rle", 0o600)
    os.symlink("real.rle", "link.rle")
    gridstep("run glider --steps 0 -o link.rle")
    assert Path("link.rle").is_symlink()
    assert Path("real.rle").read_text().endswith("3o!\n")
    assert stat.S_IMODE(os.stat("real.rle").st_mode) == 0o600


def test_verify_catches_a_device_that_skips_a_step():
    env = {"LD_PRELOAD": str(SPY), "SPY_DROP": "2"}
    line = "run glider --size 8 --steps 2 --strategy queued --verify --json"
    done = gridstep(line, env=env, status=1)
    assert json.loads(done.stdout)["verified"] is False
    assert "4 cells differ from the reference; the first is (0, -1), which is 1" in done.stderr


def test_a_device_that_fails_writes_no_output():
    Path("out.rle").write_text("good")
    env = {"LD_PRELOAD": str(SPY), "SPY_FAIL": "2"}
    done = gridstep("run acorn --steps 500 -o out.rle --stats s.csv", env=env, status=3)
    assert "failed to run the kernel advance" in done.stderr
    assert (os.listdir(), Path("out.rle").read_text()) == (["out.rle"], "good")


def test_a_program_that_was_built_ahead_and_not_needed_is_cached_too():
    """The statistics need another kernel than the one that is begun at the start."""
    line = "heat --size 24x20 --steps 5 --stats s.csv"
    run(line)
    assert "s" not in spied(line)[1]


def test_the_cache_saves_builds_and_damage_costs_only_time():
    line = "glider --size 9 --steps 9"
    env = {"GRIDSTEP_CACHE_DIR": "", "XDG_CACHE_HOME": os.path.abspath("cache")}
    expected = run(f"{line} --device reference")["hash"]

    def builds():
        result, calls = spied(line, **env)
        assert result["hash"] == expected
        return calls.count("s")

    assert (builds(), builds()) == (2, 0)
    for index, path in enumerate(p for p in Path("cache").rglob("*") if p.is_file()):
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data[: 50 if index == 0 else None])
    assert (builds(), builds()) == (2, 0)

    shutil.rmtree("cache")
    Path("cache").write_text("not a folder")
    assert builds() == 2
