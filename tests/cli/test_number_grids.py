"""Grids of numbers in text, as patterns and as a model's arrays, with NumPy as the judge."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from helpers import GLIDER, gridstep, run, sweep
from reading import cells_of, field_arguments, refusal_of, rle_of, write

RANDOM = np.random.default_rng(16)
STATES = RANDOM.integers(0, 200, (7, 3000))  # a row is longer than the readers' buffer
VALUES = RANDOM.normal(size=(4, 5)) * 10.0 ** RANDOM.integers(-30, 30, (4, 5))


@pytest.mark.parametrize("delimiter", [" ", ",", "\t", ";", ", "])
@pytest.mark.parametrize("fmt", ["%.18e", "%d", "%6.1f"])
def test_what_savetxt_writes_is_the_array_that_save_writes(delimiter, fmt):
    np.savetxt("in.txt", STATES, fmt, delimiter, header="A soup\nof 200 states", footer="end")
    np.save("in.npy", STATES)
    assert rle_of("in.txt", "--rule", "/2/200") == rle_of("in.npy", "--rule", "/2/200")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff0,1,0\r\n0,0,1\r\n1,1,1\r\n",
        "0;1;0;\r0;0;1;\r1;1;1;\r;;;\r",
        'sep=,\n"0","1","0"\n\n"0","0","1"\n"1","1","1"',
        "My glider,,\n,,\na,b,c\n0,1,0\n0,0,1\n1,1,1\n",
        "Generation 12\n  0  1\t0\n  0  0  1  # tail\n  1  1  1\n",
        "!Name: Glider\n0 1 0\n0 0 1\n1 1 1\n",
        "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0\n",
        "FALSE\tTRUE\tFALSE\nFalse\tFalse\tTrue\nTrue\tTrue\tTrue\n",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
        '"","V1","V2","V3"\n"a",0,1,0\n"b",0,0,1\n"c",1,1,1\n',
        "010\n001\n111\n",
        str(GLIDER),
        "[\n  [0, 1, 0],\n  [0, 0, 1],\n  [1, 1, 1],\n]\n",
    ],
)
def test_a_glider_as_people_save_it(text):
    assert np.array_equal(cells_of(write("in", text)), GLIDER)


def test_titles_column_numbers_and_a_rule_in_the_header():
    assert np.array_equal(cells_of(write("in.csv", "Run: 7\n0,1,0,0\n")), [[0, 1, 0, 0]])
    write("in", "0,1,2,3\n0,1,1,0\n")
    assert np.array_equal(cells_of("in"), [[0, 1, 1, 0]])
    assert np.array_equal(cells_of("in", "--rule", "WireWorld"), [[0, 1, 2, 3], [0, 1, 1, 0]])
    np.savetxt("in", GLIDER, header="rule: B36/S23")
    assert run("in --steps 0 --device reference")["rule"] == "B36/S23:T3,3"


def test_two_columns_are_coordinates_or_a_grid_or_refused():
    assert np.array_equal(cells_of(write("in", "1 0\n2 1\n0 2\n1 2\n2 2\n")), GLIDER)
    assert np.array_equal(cells_of(write("in", "0 1\n1 1\n0 1\n")), [[0, 1], [1, 1], [0, 1]])
    assert "coordinates or a grid" in refusal_of(write("in", "0 1\n1 0\n"))
    assert np.array_equal(cells_of(write("in", "0 1;\n1 0;\n")), [[0, 1], [1, 0]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 1 0\n0 1\n", "in:2: this row has 2 values, but the first has 3"),
        ("0,1,0\n0,,1\n", "in:2: value 2 is empty"),
        (",1,\n,,1\n1,1,1\n", "in:1: value 1 is empty"),
        ("\t1\t\n\t\t1\n1\t1\t1\n", "in:1: value 1 is empty"),
        (",0,1\n1,0,1\n0,1,1\n", "in:1: value 1 is empty"),
        ("1,1,1\n,,\n1,1,1\n", "in:2: value 1 is empty"),
        ("a,b,c,d\n0,1,0,\n0,0,1,\n", "in:2: value 4 is empty"),
        ("0 1 0\n0 \u22121 1\n", "in:2: value 2 has a character outside ASCII"),
        ("n/a,1,0\n0,0,1\n", "in:1: value 1 is 'n/a'"),
        ("0,1,0\n#DIV/0!,0,1\n", "in:2: value 1 is '#DIV/0!'"),
        ("0 1 0\n0 0 1\nTotal 1 1\n", "in:3: value 1 is 'Total'"),
        ("0 1 0\n0 0.5 1\n", "in:2: value 2 is 0.5"),
        ("0 1 0\n0 -1 1\n", "in:2: value 2 is -1"),
        ("0 1 0\nnan 0 1\n", "in:2: value 1 is nan"),
        ("0 1 0\n0 2 1\n", "in:2: a cell's state is 2"),
        ("[[0 1 0\n  1 0 1]]\n", "in:1: the row's '[' has no ']'"),
        ("010\n0?1\n", "in:2: the rows above have a digit for each cell"),
    ],
)
def test_a_grid_with_an_error_loses_no_row(text, cause):
    assert cause in refusal_of(write("in", text))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("delimiter", [" ", ",", "\t", ";"])
def test_a_field_has_the_bits_that_loadtxt_gives(delimiter, dtype):
    np.savetxt("u.txt", VALUES, delimiter=delimiter, header="u at t = 0")
    expected = np.loadtxt("u.txt", delimiter=delimiter).astype(dtype)
    assert cells_of(*field_arguments("u.txt", (4, 5), dtype)).tobytes() == expected.tobytes()


@pytest.mark.parametrize(
    ("shape", "saved"),
    [((20,), (20,)), ((20,), (1, 20)), ((2, 2, 5), (4, 5)), ((2, 2, 5), (2, 10))],
)
def test_fields_of_one_and_three_axes(shape, saved):
    np.savetxt("u.gz", VALUES.reshape(saved))
    assert np.array_equal(cells_of(*field_arguments("u.gz", shape)), VALUES.reshape(shape))


@pytest.mark.parametrize(
    "text", ["0,1,2\n1.5,2,-3e2\n4,1.234,6\n", "x;y;z\r\n1,5;2;-3E2\r\n4;1,234;6\r\n"]
)
def test_a_spreadsheets_field(text):
    got = cells_of(*field_arguments(write("u.csv", text), (2, 3)))
    assert got.tolist() == [[1.5, 2, -300], [4, 1.234, 6]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1 2\n3 4\n5 6\n", "the shape (3, 2), but field 'u' needs (2, 3)"),
        ("1;2;3\n4;1,234;6\n", "u.csv:2: the comma in a number such as 1,234"),
        ("1,5;2;3\n4;1.234;6\n", "line 2 has a number with a point, and line 1 one with a comma"),
        ('1,2,3\n4,"1,234.5",6\n', "u.csv:2: value 2 is '1,234.5'"),
        ("1\t2\t3\n4\t5\t6\n".encode("utf-16"), "UTF-16"),
        (gzip.compress(b"1 2 3\n4 5 6\n", mtime=0)[:-3], "cut short"),
        ("", "not a .npy file or a grid of numbers"),
    ],
)
def test_a_field_that_is_refused(content, cause):
    assert cause in refusal_of(*field_arguments(write("u.csv", content), (2, 3)))


def test_a_models_own_file_a_constant_and_a_sweep():
    np.savetxt("u.csv", VALUES, delimiter=",")
    np.savetxt("gain.txt", np.arange(4))
    np.save("u.npy", VALUES)
    Path("m.yaml").write_text(
        "size: [5, 4]\ntype: float64\nfields: {u: {file: u.csv}}\n"
        "constants: {gain: {file: gain.txt, axis: y}}\nupdate: u' = u * gain;\n"
    )
    line = "m.yaml --steps 1 --device reference"
    gridstep(f"run {line} -o out.npy")
    assert np.array_equal(np.load("out.npy"), VALUES * np.arange(4)[:, None])
    members = sweep(f"{line} --vary init.u=u.csv,u.npy")["members"]
    assert members[0]["hash"] == members[1]["hash"] == run(line)["hash"]
