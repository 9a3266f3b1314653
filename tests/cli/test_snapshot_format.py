"""What a snapshot holds, and that a damaged one is never taken for a sound one."""

import gzip
import json
import re
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, gridstep, run
from snapshots import SAMPLES, forge, manifest_of, members_of, npy, write_zip

# The step, the hash, and the hash ten steps on. These files are never written again.
VERSION_1 = {
    "rule": (3, "409306dce55c6b9b", "e9db9071ff80e9af"),
    "table": (2, "991aaeb89602f08c", "ad433867f7429c72"),
    "plane": (20, "948f9f6fe928349e", "9b066934c9eeb740"),
    "model": (5, "ff92f88df5bbd94f", "ba14c6f02e508332"),
}
RULE, TABLE, PLANE, MODEL = (SAMPLES / f"{kind}-v1.snap" for kind in VERSION_1)


@pytest.fixture(autouse=True)
def _on_the_reference(monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")


def refusal(path="bad.snap"):
    message = gridstep("run --steps 1", path, status=2).stderr
    assert str(path) in message
    return message


@pytest.mark.parametrize("kind", VERSION_1)
def test_version_1_opens_for_good(kind):
    path, (step, now, later) = SAMPLES / f"{kind}-v1.snap", VERSION_1[kind]
    result = run("--steps 0", path)
    assert (result["step"], result["hash"]) == (step, now)
    assert run("--steps 10", path)["hash"] == later
    facts = json.loads(gridstep("info --json", path).stdout)
    assert [facts[key] for key in ("format", "version", "step", "hash")] == [
        "snapshot",
        1,
        step,
        now,
    ]


def cells_of(packed):
    bits = np.unpackbits(packed, axis=-1, bitorder="little")
    return sum(plane << number for number, plane in enumerate(bits))


@pytest.mark.parametrize(
    ("rule", "planes", "width", "height"),
    [("B3/S23", 1, 1, 1), ("B3/S23", 1, 131, 7), ("23/3/5", 3, 65, 9), ("23/3/3", 2, 70001, 130)],
)
def test_numpy_reads_a_grid(rule, planes, width, height):
    made = run(f"--soup 0.6 --rule {rule} --size {width}x{height} --steps 0 -o a.snap -o a.npy")
    packed = np.load("a.snap")["cells_packed"]
    assert (packed.dtype, packed.shape) == (np.uint8, (planes, height, -(-width // 8)))
    cells = cells_of(packed)
    assert np.array_equal(cells[:, :width], np.load("a.npy"))
    assert not cells[:, width:].any()
    assert run("a.snap --steps 0")["hash"] == made["hash"] == manifest_of("a.snap")["hash"]


def test_numpy_reads_the_plane():
    line = "--soup 0.5 --soup-size 150x70 --rule 23/3/4 --steps 2 -o a.snap -o a.npy"
    run(line, "--region=-64,-64,256,192")
    snapshot, cells = np.load("a.snap"), np.zeros((192, 256), np.uint8)
    tiles, origins = snapshot["tiles_packed"], snapshot["tile_origins"]
    assert (tiles.shape, origins.shape, origins.dtype) == ((6, 2, 64, 8), (6, 2), np.int64)
    for tile, (x, y) in zip(tiles, origins + 64, strict=True):
        cells[y : y + 64, x : x + 64] = cells_of(tile)
    assert np.array_equal(cells, np.load("a.npy"))


def test_numpy_reads_a_model():
    run("--steps 0 -o a.snap -o {field}.npy", MODEL)
    snapshot = np.load("a.snap")
    assert snapshot.files == ["u", "wall", "constants/gain", "manifest.json"]
    for field in ("u", "wall"):
        assert members_of("a.snap")[f"{field}.npy"] == Path(f"{field}.npy").read_bytes()
    assert np.array_equal(snapshot["constants/gain"], 1 + np.arange(5, dtype="f4") / np.float32(5))
    assert json.loads(snapshot["manifest.json"])["params"]["D"] == float(np.float32(0.15))


@pytest.mark.parametrize("sample", [RULE, TABLE, PLANE, MODEL], ids=VERSION_1)
def test_the_same_state_gives_the_same_bytes(sample):
    run("--steps 4 -o direct.snap", sample, env={"TZ": "UTC"})
    run("--steps 1 -o a.snap", sample)
    run(
        "a.snap --steps 3 -o a.snap --field u" if sample == MODEL else "a.snap --steps 3 -o a.snap",
        env={"TZ": "XXX-13"},
    )
    assert Path("a.snap").read_bytes() == Path("direct.snap").read_bytes()


@pytest.mark.parametrize("sample", [TABLE, MODEL], ids=["table", "model"])
def test_it_is_recognised_by_content_however_it_arrives(sample):
    data, expected = sample.read_bytes(), run("--steps 2", sample)["hash"]
    Path("named.rle").write_bytes(data)
    Path("packed.gz").write_bytes(gzip.compress(data))
    write_zip("deflated.zip", members_of(sample), zipfile.ZIP_DEFLATED)
    for name in ("named.rle", "packed.gz", "deflated.zip"):
        assert run("--steps 2", name)["hash"] == expected
    assert run("- --steps 2", input=data, text=False)["hash"] == expected
    with sample.open("rb") as file:
        assert run("- --steps 2", stdin=file)["hash"] == expected


def test_it_can_be_written_to_a_pipe():
    Path("pipe.snap").symlink_to("/dev/stderr")
    run("--steps 1 -o file.snap", RULE)
    piped = gridstep("run --steps 1 -o pipe.snap", RULE, text=False).stderr
    assert piped == Path("file.snap").read_bytes()


def test_unknown_members_and_keys_are_ignored():
    forge(MODEL, "more.snap", {"later/thing.npy": b"?"}, later={"a": [1]})
    write_zip("more.snap", {"notes.txt": "unlisted", **members_of("more.snap")})
    assert run("more.snap --steps 10")["hash"] == VERSION_1["model"][2]


def test_a_newer_version_is_refused_as_that():
    members = members_of(RULE)
    members["manifest.json"] = json.dumps({**manifest_of(RULE), "version": 3})
    write_zip("bad.snap", members)
    assert "format version 3, and this gridstep reads up to version 2" in refusal()


@pytest.mark.parametrize("sample", [RULE, TABLE, PLANE, MODEL], ids=VERSION_1)
def test_an_edit_in_a_sound_zip_is_found(sample):
    members = members_of(sample)
    for name, data in members.items():
        if name == "manifest.json":
            edited = data.replace(b'"step": ', b'"step": 1')
        else:
            edited = data[:-9] + bytes([data[-9] ^ 1]) + data[-8:]
        write_zip("bad.snap", {**members, name: edited})
        assert "damaged or was altered" in refusal()
        assert "damaged or was altered" in gridstep("info bad.snap", status=2).stderr
        write_zip("bad.snap", {key: members[key] for key in members if key != name})
        assert name in refusal()


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_member_cannot_be_hidden_behind_another():
    Path("bad.snap").write_bytes(MODEL.read_bytes())
    with zipfile.ZipFile("bad.snap", "a") as archive:
        archive.writestr("u.npy", npy(np.zeros((5, 6), "f4")))
    refusal()


def origins(*pairs):
    return {"tile_origins.npy": npy(np.array(pairs, "i8"))}


@pytest.mark.parametrize(
    ("sample", "members", "keys", "cause"),
    [
        (RULE, {}, {"grid": {"size": [10**9, 10**9]}}, "shape (1, 1000000000, 125000000) is due"),
        (MODEL, {}, {"grid": {"size": [10**7, 10**7]}}, "shape (10000000, 10000000) is due"),
        (MODEL, {}, {"grid": {"size": [10**12, 1]}}, "a size is one to three numbers"),
        (RULE, {}, {"grid": {"size": [-1, 6]}}, "a grid's side"),
        (RULE, {}, {"step": -1}, "the step is negative"),
        (RULE, {}, {"states": 257}, "2 to 256 states"),
        (RULE, {}, {"rule": "B9"}, "B9"),
        (RULE, {}, {"rule": 3}, "Expected string"),
        (MODEL, {}, {"params": {"D": 0.15, "noise": 0}}, "'D' is no float32"),
        (MODEL, {}, {"seed": -1}, "the seed"),
        (MODEL, {"u.npy": npy(np.zeros((5, 6)))}, {}, "f8 of shape (5, 6), where f4"),
        (TABLE, {"cells_packed.npy": npy(np.ones((2, 5, 2), "u1"))}, {}, "a cell's state is 3"),
        (PLANE, origins((0, 0), (1, 0), (64, 0), (128, 0)), {}, "tile 1 is out of place"),
        (PLANE, origins((0, 0), (64, 0), (64, 0), (128, 0)), {}, "tile 2 is out of place"),
        (PLANE, origins((0, 0), (64, 0), (128, 0), (2**62, 0)), {}, "tile 3 is out of place"),
        (PLANE, {"tiles_packed.npy": npy(np.zeros((4, 1, 64, 8), "u1"))}, {}, "tile 0 is empty"),
        (PLANE, {}, {"grid": {"size": [4, 0]}}, "off the grid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_right_checksums_do_not_excuse_nonsense(sample, members, keys, cause):
    forge(sample, "bad.snap", members, **keys)
    assert cause in refusal()


def test_an_absurd_size_is_refused_before_any_memory_is_found():
    header = npy(np.zeros((1, 6, 2), "u1")).replace(
        b"(1, 6, 2), }" + b" " * 9, b"(1, 200000, 20000), }"
    )
    forge(RULE, "bad.snap", {"cells_packed.npy": header}, grid={"size": [160000, 200000]})
    assert "has 12 bytes, which is not what shape (1, 200000, 20000) takes" in refusal()
    claim = struct.pack("<II", 4 * 10**9 + 128, 4 * 10**9 + 128)
    data = Path("bad.snap").read_bytes().replace(struct.pack("<II", 140, 140), claim)
    Path("bad.snap").write_bytes(data)
    assert "cut short" in refusal()


def test_other_files_are_named_for_what_they_are():
    np.savez("arrays.npz", u=np.zeros(3))
    assert "no manifest.json" in refusal("arrays.npz")
    for data in (b"", b"PK", RULE.read_bytes()[:400]):
        Path("bad.snap").write_bytes(data)
        assert "cut short" in refusal()


def test_the_manuals_recipes():
    run("--steps 0 -o run.snap", MODEL)
    run("--steps 0 -o grid.npy", TABLE)
    run("--steps 0 -o plane.npy", PLANE)
    page, names = (ROOT / "docs/reference/snapshots.md").read_text(), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert (names["u"].shape, names["manifest"]["step"]) == ((5, 6), 5)
    assert np.array_equal(names["cells_of_grid"](np.load(TABLE)), np.load("grid.npy"))
    live = {(x - 8, y - 2, 1) for y, x in np.argwhere(np.load("plane.npy"))}
    assert set(names["cells_of_plane"](np.load(PLANE))) == live
