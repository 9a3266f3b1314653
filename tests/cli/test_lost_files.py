"""No output replaces an input or another output, and one that cannot fit is refused at once."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import GLIDER, GRIDSTEP, gridstep, numpy_step, run, shell
from PIL import Image

MODEL = """size: [3, 3]
constants: {k: {file: k.npy}}
fields: {u: {file: u0.npy}, v: 2}
update: |
  u' = u + k;
  v' = 2*v;
"""
RLE = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
RULE = "@RULE Still\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n"
ENDLESS = "--steps 1e15"


@pytest.fixture(autouse=True)
def _on_the_reference(monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")


@pytest.fixture
def _inputs():
    Path("h.yaml").write_text(MODEL)
    Path("Still.rule").write_text(RULE)
    Path("still.rle").write_text(RLE.replace("B3/S23", "Still"))
    gridstep("record glider --steps 1 -o life.snap")
    Path("values.txt").write_text("1\n2\n")
    for name in ("k", "u0", "u", "v", "0", "1"):
        np.save(f"{name}.npy", np.ones((3, 3)))
    for name in ("a.rle", "0.rle", "1.rle"):
        Path(name).write_text(RLE)
    Image.fromarray(GLIDER * 255).save("a.png")
    gridstep("record h.yaml --steps 4 -o gold.snap")
    shutil.copy("gold.snap", "g700.snap")
    os.symlink("h.yaml", "model.snap")
    os.mkdir("sub")
    os.symlink(".", "here")
    os.symlink("h.yaml", "soft.csv")
    os.symlink("gold.snap", "gold.png")
    os.symlink("../new.rle", "sub/dangling.rle")
    os.symlink("n900.rle", "n300.rle")
    os.link("h.yaml", "hard.csv")
    os.link("a.rle", "twin.rle")


def contents():
    """Every file below the working folder, without following links to folders."""
    paths = [Path(folder, name) for folder, _, names in os.walk(".") for name in names]
    return {path: path.read_bytes() for path in paths if path.exists()}


def refused(line, status=2, **options):
    """Return the message of a command that must change no file."""
    before = contents()
    done = gridstep(line, status=status, **options)
    assert contents() == before
    assert not done.stdout
    return done.stderr


@pytest.mark.usefixtures("_inputs")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run h.yaml --stats h.yaml", "--stats h.yaml would replace the input h.yaml"),
        ("run h.yaml --stats ./sub/../h.yaml", "the input h.yaml"),
        ("run here/h.yaml --stats soft.csv", "the input here/h.yaml"),
        ("run h.yaml --stats hard.csv", "the input h.yaml"),
        ("run h.yaml --stats k.npy", "the model's array k.npy"),
        ("run glider --rule Still.rule --stats Still.rule", "the rule file Still.rule"),
        ("run still.rle --stats Still.rule", "the rule file ./Still.rule"),
        ("sweep glider --vary rule=Life;Still --memory 1 --table Still.rule", "the rule file"),
        ("run h.yaml -o u0.npy", "the model's array u0.npy"),
        ("run h.yaml --init v=v.npy -o v.npy", "it holds field 'v'"),
        ("run h.yaml --init k=u.npy -o {field}.npy", "the --init array u.npy"),
        ("run h.yaml --init u=u.npy --init v=./u.npy -o u.npy", "the --init array ./u.npy"),
        ("run h.yaml --init u=u.npy --init v=u.npy -o u.npy", "something else starts from it"),
        ("run h.yaml --init u=u.npy --region 0,0,2,2 -o u.npy", "--region would leave out"),
        ("run 0.npy --region 0,0,2,2 -o 0.npy", "--region would leave out"),
        ("run a.png --scale 2 -o a.png", "might not give the cells back"),
        ("run a.png -o a.png", "might not give the cells back"),  # it may have to be shrunk
        ("run h.yaml -o model.snap", "it holds the model"),
        ("run gold.snap -o gold.snap", "it holds a recording"),
        ("run gold.snap -o gold.png", "it holds a recording"),
        ("run g700.snap --every 7 -o g{step}.snap", "(g700.snap, at step 700) would replace"),
        ("record gold.snap -o gold.snap", "it holds a recording"),
        ("record glider -o n.snap -o ./n.snap", "the same file"),
        ("record glider -o n.snap --stats n.snap", "the same file"),
        ("run h.yaml -o w{field}.npy -o wv.npy", "(wv.npy) and -o wv.npy are the same file"),
        ("run glider -o new.rle -o here/new.rle", "the same file"),
        ("run glider -o new.rle -o sub/dangling.rle", "the same file"),
        ("run glider -o a.rle -o twin.rle", "the same file"),
        ("run glider -o new.gif --stats new.gif", "the same file"),
        ("run glider --every 100 -o n{step}.rle", "(n900.rle, at step 900)"),
        ("run glider --every 1 -o {step}.mc -o {step:012}.mc", "at step 100000000000)"),
        ("run glider --every 1 -o {step}.mc --stats 123456789012.mc", "at step 123456789012)"),
        ("sweep glider --vary seed=1..12 --every 5 -o c{index}{step}.rle", "put a separator"),
        ("sweep glider acorn -o sub/../{index}.mc --table 1.mc", "for member 1)"),
        ("sweep glider acorn --sheet s.png --table s.png", "the same file"),
        ("sweep glider acorn --stats {index}.mc -o {index}.mc", "the same file"),
        ("sweep h.yaml --vary seed=@values.txt --table values.txt", "--vary values values.txt"),
        ("sweep glider a.png --sheet a.png", "the input a.png"),
        ("sweep glider 0.rle --memory 1 -o {index}.rle", "member 1 starts from it"),
        ("sweep 0.rle --vary seed=1,2 --memory 1 -o {index}.rle", "something else starts from"),
        ("sweep h.yaml --vary init.u=1.npy,0.npy --memory 1 -o {index}.npy", "starts from it"),
        ("sweep glider h.yaml --memory 1 --table k.npy", "the model's array k.npy"),
    ],
)
def test_a_clash_is_refused_before_the_first_step(line, cause):
    assert cause in refused(f"{line} {ENDLESS}")


@pytest.mark.usefixtures("_inputs")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check gold.snap --junit gold.snap", "the recording gold.snap"),
        ("check gold.snap --diff gold.png", "the recording gold.snap"),
        ("check . --junit g700.snap", "g700.snap; choose"),
        ("check gold.snap --model h.yaml --junit soft.csv", "the model h.yaml"),
        ("check gold.snap --model h.yaml --junit k.npy", "the model's array k.npy"),
        ("check gold.snap --junit d.png --diff d.png", "the same file"),
        ("check life.snap --rule Still --junit Still.rule", "the rule file"),
        ("diff a.png acorn --diff a.png", "the input a.png"),
    ],
)
def test_a_report_replaces_nothing_that_is_read(line, cause):
    assert cause in refused(line)


@pytest.mark.usefixtures("_inputs")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run - --steps 1 --stats a.rle < a.rle", "the input on standard input"),
        ("run - --steps 1 -o gold.snap < gold.snap", "it holds a recording"),
        ("run a.rle --steps 1 -o - >> a.rle", "standard output goes to the input a.rle"),
        ("run glider --steps 1 --json -o a.rle >> a.rle", "standard output goes to"),
        ("run glider --steps 1 --stats /dev/stdout >> a.rle", "or - to print it"),
        ("sweep glider --steps 1 --vary seed=@- --table values.txt < values.txt", "--vary"),
        ("check gold.snap --junit - >> gold.snap", "standard output goes to the recording"),
        ("bench a.rle --repeats 1 >> a.rle", "standard output goes to the input a.rle"),
        ("diff - acorn --diff a.png < a.png", "the input on standard input"),
    ],
)
def test_a_redirection_counts_as_its_file(line, cause):
    before = contents()
    said = shell(f"{{ gridstep {line} || echo $?; }} 2>&1")
    assert cause in said
    assert said.endswith("\n2\n")
    assert contents() == before


def test_random_templates_are_refused_just_when_two_names_are_the_same(tmp_path):
    dice, verdicts = random.Random(16), Counter()
    pieces = ["{step}", "{step}", "{step:02}", "{index}", "{index:02}", "{field}", "1", "0", "-"]
    for case in range(80):
        os.mkdir(tmp_path / str(case))
        os.chdir(tmp_path / str(case))
        starts = dice.choice([[0], [0], [7], [0, 9]])
        seeds, steps, every = (
            dice.choice([1, 2, 12]),
            dice.randrange(1, 13),
            dice.choice([0, 5, 10]),
        )
        fields = dice.choice([["f1", "f11"], ["f"], ["f", "f0"]])
        model = f"size: [1]\nfields: {dict.fromkeys(fields, 0)}\nupdate: {fields[0]}' = 0"
        Path("m.yaml").write_text(model)
        for start in starts:
            gridstep(f"run m.yaml --steps {start} -o {start}.snap")
        first = dice.sample(["{index}", *dice.choices(pieces, k=dice.choice([1, 2]))], k=2)
        first += ["{index}"] * ("{index}" not in first)
        second = [*first, dice.choice(pieces)]  # alike, or a clash would be rare
        dice.shuffle(second)
        templates = ["".join(parts) for parts in [first, second][: dice.choice([1, 2, 2])]]
        names = Counter(
            template.format(index=index, step=step, field=field) + ".npy"
            for template in templates
            for index, start in enumerate(start for start in starts for _ in range(seeds))
            for step in range(start, start + steps + 1)
            if step == start + steps or ("{step" in template and every and step % every == 0)
            for field in (fields if "{field}" in template else [""])
        )
        has_clash = max(names.values()) > 1
        verdicts[has_clash] += 1
        words = [f"{start}.snap" for start in starts] + [f"-o./{name}.npy" for name in templates]
        words += ["--every", every] if every else []
        gridstep(f"sweep --vary seed=1..{seeds} --steps {steps}", *words, status=2 * has_clash)
        assert {path.name for path in Path().glob("*.npy")} == (set() if has_clash else set(names))
    assert min(verdicts.values()) >= 5


def interrupted(line, once_there):
    """Return the status and the messages of a command that gets Ctrl-C when a file has appeared."""
    with subprocess.Popen(
        [GRIDSTEP, *line.split()], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        while not os.path.exists(once_there) and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        return process.communicate()[1], process.returncode


def test_more_names_than_could_be_listed_are_accepted():
    line = "run lattice-boltzmann --size 8 --steps 1e18 --every 1000"
    said, status = interrupted(f"{line} -o {{field}}{{step}}.npy -o 1-{{step}}.vti", "1-0.vti")
    assert status == 130, said


def test_names_that_cannot_be_told_apart_in_time_are_refused():
    line = "run glider --steps 1e15 --every 10 -o {step}.rle -o {step}5.rle"
    assert "put a separator" in refused(line)


# ---- A state over its own file ----


@pytest.mark.parametrize("ending", ["rle", "cells", "mc", "npy", "snap", "png"])
def test_a_plain_state_replaces_its_own_file(ending):
    cells = np.pad(GLIDER, 3)
    np.save("start.npy", cells)
    gridstep(f"run start.npy --steps 0 -o a.{ending}")
    gridstep(f"run a.{ending} --size 9 --steps 1 -o a.{ending}")
    with open(f"a.{ending}") as own:
        gridstep(f"run - --size 9 --steps 1 -o ./a.{ending}", stdin=own)
    gridstep(f"run a.{ending} --size 9 --steps 0 -o end.npy")
    assert np.array_equal(np.load("end.npy"), numpy_step(numpy_step(cells)))


@pytest.mark.usefixtures("_inputs")
def test_fields_and_members_replace_their_own_files():
    gridstep("run h.yaml --init u=u.npy --init v=v.npy --steps 3 -o {field}.npy")
    gridstep("run h.yaml --init u=u.npy --steps 1 -o u.npy")
    gridstep("sweep h.yaml --vary init.u=0.npy,1.npy --steps 2 --memory 1 -o {index}.npy")
    assert [np.load(f"{name}.npy").mean() for name in "uv01"] == [5, 8, 3, 3]
    gridstep("sweep 0.rle 1.rle --steps 4 --every 2 --memory 1 -o {index}.rle")
    assert Path("1.rle").read_text() == "#CXRLE Pos=1,1 Gen=4\n" + RLE
    gridstep("run glider --steps 4 -o c{step}.snap")
    gridstep("run c4.snap --until 8 --every 2 -o c{step}.snap")
    gridstep("record c8.snap --steps 2 -o c8.snap")
    gridstep("check c8.snap")


@pytest.mark.parametrize(
    ("name", "text", "after"),
    [
        (
            "a.rle",
            f"#N Glider\r\n#O Guy, 1970\r\n#P 0 0\r\n{RLE}It moves.\n",
            f"#CXRLE Pos=2,2 Gen=8\n#N Glider\n#O Guy, 1970\n{RLE}It moves.\n",
        ),
        (
            "a.cells",
            "!Name: Glider\n!\n.O\n..O\nOOO\n",
            "!Name: Glider\n!\n!gridstep place: Pos=2,2 Gen=8\n!gridstep rule: B3/S23\n"
            ".O.\n..O\nOOO\n",
        ),
    ],
)
def test_a_pattern_keeps_its_comments(name, text, after):
    Path(name).write_bytes(text.encode())
    for _ in range(2):
        gridstep(f"run {name} --steps 4 --every 3 -o {name}")
    assert Path(name).read_text() == after


def test_a_macrocell_file_keeps_its_comments():
    Path("a.mc").write_text("[M2]\n#C A block\n**$**$\n4 0 0 0 1\n")
    gridstep("run a.mc --steps 8 -o a.mc -o plain.mc")
    plain = Path("plain.mc").read_text()
    assert Path("a.mc").read_text() == plain.replace("#G 8\n", "#G 8\n#C A block\n") != plain


def test_a_pattern_keeps_its_own_rule():
    Path("a.rle").write_text(RLE + RULE)
    gridstep("run a.rle --rule B3/S23 --steps 4 -o a.rle")
    assert Path("a.rle").read_text().endswith("3o!\n" + RULE)


# ---- Outputs that cannot fit ----


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        (f"run glider -o {'a' * 240}{{step}}.rle", 3, "File name too long"),
        (f"sweep glider --vary seed=0..10 --stats {'a' * 254}{{index}}", 3, "File name too long"),
        ("run glider --stats=", 3, "No such file"),
        ("run glider --every 5 -o d{step}/a.rle", 3, "cannot write d10/a.rle"),
        ("run glider --every 5 -o d{step}/../a.rle --steps 5", 2, "the same file"),
        ("run glider --every 1000 -o folder{step}.rle", 3, "folder7000.rle: Is a directory"),
        ("run glider --region 0,0,100000,100000 -o a.npy", 2, "the limit on the plane is 8 GiB"),
        ("run far.rle -o a.cells", 2, "the limit on the plane is 8 GiB"),
        ("run glider --size 8 --region 0,0,1000000000,1000000000 -o a.npy", 3, "the disk has"),
        ("sweep heat --size 4000 --vary seed=1..1e7 --memory 1 -o {index}.npy", 3, "its disk need"),
    ],
)
def test_what_cannot_be_written_is_refused_before_the_first_step(line, status, cause):
    for folder in ("d0", "d5", "folder7000.rle"):
        os.mkdir(folder)
    Path("far.rle").write_text("2o$2o999999$999999b2o$999999b2o!")
    assert cause in refused(line if "--steps" in line else f"{line} {ENDLESS}", status)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("run glider --size 100", "a.npy"),
        ("run glider --size 200 --rule 23/3/3", "a.snap"),
        ("run gray-scott --size 30", "a.npy"),
        ("run gray-scott --size 30", "a.vti"),
        ("run gray-scott --size 30", "a.snap"),
        ("record gray-scott --size 30 --every 2", "a.snap"),
    ],
)
def test_the_file_size_limit_refuses_only_what_would_pass_it(line, name):
    def limit_to(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    line = f"{line} --steps 6 -o {name}"
    gridstep(line)
    size = os.path.getsize(name)
    gridstep(line, preexec_fn=limit_to(size))
    assert "`ulimit -f` allows" in refused(line, 3, preexec_fn=limit_to(size // 2))


def test_only_the_folders_that_are_written_to_must_exist():
    os.mkdir("d4")
    run("glider --steps 4 -o d{step}/a.rle")
    assert Path("d4/a.rle").read_text().endswith(RLE)


# ---- Closed standard streams ----


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_no_text_lands_in_an_output(closed):
    """Writing plaintext of HighLife gives a warning while the file is open."""
    line = "sweep glider --rule HighLife --steps 3 --json"
    files = "-o @/{index}.cells --stats @/{index}.csv --table @/t.csv"
    os.mkdir("open")
    os.mkdir("closed")
    assert "warning" in gridstep(f"{line} {files.replace('@', 'open')}").stderr
    said = shell(f"gridstep {line} {files.replace('@', 'closed')} {closed} && echo 0 || echo $?")
    assert said.split()[-1] == ("3" if " >&-" in f" {closed}" else "0")
    shell("diff -r open closed")


def test_closed_streams_fail_when_they_are_used():
    for line in (f"glider {ENDLESS} -o - >&-", "- --steps 1 <&-"):
        said = shell(f"{{ gridstep run {line} || echo $?; }} 2>&1")
        assert said.endswith("Bad file descriptor\n3\n")
