"""Models as people type them: each gets the meaning intended, or a refusal that names the cause."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, gridstep, run

HEAD = "size: [4]\nparams: {n: 2}\nconstants: {wall: x == 0}\n"
FIELDS = "fields: {u: 8, v: 1}\n"


def refusal(text):
    Path("m.yaml").write_text(text)
    return gridstep("run m.yaml --steps 1 --device reference", status=2).stderr


def after_a_step(text):
    Path("m.yaml").write_text(text)
    names = run("m.yaml --steps 1 --device reference -o {field}.npy")["fields"]
    return [np.load(f"{name}.npy").tolist() for name in names]


@pytest.mark.parametrize(
    "update",
    [
        ">\n  u' = u + 1;  // the first field\n  v' = v + 2;",
        ">-\n  # both\n  u' = u + 1;",
        "u' = u + 1; // first\n  v' = v + 2;",
        "\"u' = u + 1; # first\n  v' = v + 2;\"",
        "'u'' = u // first\n  + 1'",
    ],
)
def test_a_comment_that_would_swallow_the_next_line(update):
    assert "write 'update: |'" in refusal(f"{HEAD}{FIELDS}update: {update}\n")


@pytest.mark.parametrize(
    "update",
    [
        ">\n  u' = u + 1;\n  v' = v + 2;  // the last field\n  // and nothing more",
        ">\n  u' = u + 1;  // the first field\n\n  v' = v + 2;",
        ">\n  u' = u + 1;  /* the first\n  // field */\n  v' = v + 2;",
        "|\n  u' = u  // x\n    + 1  // 1 degree a step\n  ;  // 2;\n  v' = v + 2 // diffusion",
        "|\n  u' = u  // -----\n    + 1;  //v' = 0;\n  v' = v + 2 // 2nd",
    ],
)
def test_comments_that_are_harmless(update):
    assert after_a_step(f"{HEAD}{FIELDS}update: {update}\n") == [[9] * 4, [3] * 4]


@pytest.mark.parametrize(
    "update",
    [
        "u' = u // 2;",
        "u' = u//2",
        "u' = u // n\n    + 1;",
        "u' = (u // 2) + 1;",
        "h = u[1] // (n + 1);  # a third\n  u' = h;",
        "u' = max(u, 1) // 2; v' = v // 2;",
        "u' = u // two;",
        "u' //= 2;",
    ],
)
def test_python_s_floor_division(update):
    assert "'//' starts a comment" in refusal(f"{HEAD}{FIELDS}update: |\n  {update}\n")


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ("\n    init: x // 2", "write floor(a / b)"),
        ("\n    init: >\n      x  # a ramp\n      + 1", "write 'init: |'"),
        ("\n    init: ! wall", "in quotes"),
        ("!wall", "in quotes"),
        ("!!wall", "in quotes"),
        ("!(wall || x == 3)", "in quotes"),
        ("{init: !wall}", "in quotes"),
        ("0 < x < 3", "write a < b && b < c"),
        ("x == n == 2", "do not chain"),
    ],
)
def test_an_init_that_would_be_misread(start, cause):
    assert cause in refusal(f"{HEAD}update: u' = u;\nfields:\n  u: {start}\n")


def test_yaml_s_own_features_and_any_case_of_keywords():
    text = """Size: [1_0]
name:
description:
type: Int32
boundary: {X: Periodic}
params: {n: !!int 1_000}
fields:
  u: &common {init: "!x + 1", boundary: Fixed:1_0}
  v: {<<: *common, init: "2"}
  w: {<<: [{init: 3}, *common]}
update: u' = u + n; v' = v[9] + 1_0; w' = w[9];
"""
    assert after_a_step(text) == [[1002] + [1001] * 9, [12] + [20] * 9, [3] + [10] * 9]


@pytest.mark.parametrize(
    ("update", "cause"),
    [
        ("u' = atanh(u);", "unknown function 'atanh'; expected abs, min,"),
        ("u' = cot(u);", "write 1/tan(a)"),
        ("u' = arctan2(u, 1);", "write atan2(y, x)"),
        ("if (u > 0) u' = 1;", "no 'if'; choose a value with condition ? a : b"),
        ("u' = 1 if u > 0 else 2;", "no 'if'"),
        ("for i in range(3):", "no 'for'; the update is applied to every cell"),
        ("f(a) = a*a;", "write 'def' before its name"),
        ("u' = u and v;", "write &&"),
        ("u' = not u;", "write !"),
        ("u[0] = 1;", "takes no offset"),
    ],
)
def test_other_languages_words_are_answered_with_ours(update, cause):
    assert cause in refusal(f"{HEAD}{FIELDS}update: |\n  {update}\n")


def test_text_that_was_copied_from_a_web_page():
    model = f"name: m\n{HEAD}{FIELDS}update: u' = u;\n"
    assert "backticks" in refusal(f"```yaml\n{model}```\n")
    assert "no-break space" in refusal(model.replace(": ", ":\u00a0", 1))


def test_such_words_are_still_free_as_names():
    assert after_a_step(f"{HEAD}{FIELDS}update: do = 3; if = do; u' = if;")[0] == [3] * 4


def test_limits_are_exactly_as_documented():
    def nested(depth):
        return f"{HEAD}{FIELDS}update: u' = {'(' * depth}2{')' * depth};"

    def named(length):
        return f"{HEAD}{FIELDS}update: {'a' * length} = 2; u' = {'a' * length};"

    assert after_a_step(nested(256))[0] == after_a_step(named(63))[0] == [2] * 4
    assert "nested more than 256 deep" in refusal(nested(257))
    assert "at most 63 characters" in refusal(named(64))


@pytest.mark.parametrize("name", ["Schrödinger", "Белоусов-Жаботинский", "波" * 63])
def test_a_name_keeps_its_letters(name):
    Path("m.yaml").write_text(f"name: {name}\n{HEAD}{FIELDS}update: u' = u;")
    assert run("m.yaml --steps 0 --device reference -o m.snap")["model"] == name
    assert json.loads(gridstep("info m.snap --json").stdout)["name"] == name


def test_a_stored_model_with_such_typos_goes_on_as_it_ran():
    line = "--steps 1 --device reference"
    fields = run(line, ROOT / "tests" / "samples" / "slips-v1.snap")["fields"]
    assert [field["mean"] for field in fields.values()] == [3, 0.25]
