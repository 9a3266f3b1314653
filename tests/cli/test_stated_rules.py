"""A rule or a position that a pattern states is used, and no character is skipped."""

from pathlib import Path

import bgolly
import pytest
from helpers import run, sweep
from reading import refusal_of, rle_of, write

# Every cell moves one to the right.
TABLE = """n_states:2
neighborhood:vonNeumann
symmetries:none
var a={0,1}
var b={0,1}
var c={0,1}
0,a,b,c,1,1
1,a,b,c,0,0
"""
TREE = """num_states=2
num_neighbors=4
num_nodes=8
1 0 0
2 0 0
3 1 1
1 1 1
2 3 3
3 4 4
4 2 5
5 6 6
"""
SEEDS = f"@RULE Seeds\n@TABLE\n{TABLE}"
MOVED = "#CXRLE Pos=3,0 Gen=3\nx = 2, y = 1, rule = {}\n2o!\n"
ROW = "x = 3, y = 1\n3o!\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Drift.table", TABLE),
        ("Drift.tree", TREE),
        ("Drift.rule", "@RULE Drift\n@TABLE\n" + TABLE.replace(",1\n", ",1;\n")),
    ],
)
def test_rule_files_run_as_in_golly_wherever_they_are(name, text):
    write(name, text)
    write("in.rle", "x = 2, y = 1, rule = Drift\n2o!\n")
    assert bgolly.state_of(rle_of("in.rle", steps=3)) == bgolly.Pattern("in.rle").after(3)
    run("in.rle --steps 1 --device reference -o one.snap")
    Path("rules").mkdir()
    Path(name).rename(f"rules/{name}")
    moved = MOVED.format("Drift")
    assert rle_of("one.snap", steps=2) == moved
    assert rle_of("in.rle", "--rules-dir", "rules", steps=3) == moved
    assert rle_of("in.rle", "--rules-dir", "rules", "--rule", "drift", steps=3) == moved
    assert rle_of("in.rle", "--rule", f"rules/{name}", steps=3) == moved


def test_every_line_of_a_table_may_end_in_a_semicolon():
    write("Seeds.table", TABLE.replace("\n", "; # so\r\n"))
    assert rle_of(write("in.rle", "#r Seeds\n2o!"), steps=3) == MOVED.format("Seeds")


@pytest.mark.parametrize(
    "pattern",
    [
        "x = 2, y = 1, rule = Seeds\n2o!\n\nSome prose.\n",
        "x = 2, y = 1, rule = seeds\n2o! ",
        "x = 2, y = 1\n2o\n",
        f"x = 2, y = 1, rule = Seeds\n2o!\n@RULE Other\n@TREE\n{TREE.replace('2 5', '5 2')}",
        "!Name: Two\nOO\n",
        "#Life 1.06\n0 0\n1 0\n",
        "[M2]\n#R Seeds\n$$$$$$$**$\n4 0 1 0 0\n",
    ],
)
def test_an_embedded_rule_wins_over_all_others_of_its_name(pattern):
    write("Seeds.rule", "not a rule")
    write("in", (pattern + SEEDS).replace("\n", "\r\n"))
    assert rle_of("in", steps=3).startswith(MOVED.format("Seeds"))


@pytest.mark.parametrize("ending", ["snap", "rle", "mc", "cells"])
def test_an_embedded_rule_stays_with_what_is_saved(ending):
    write("in.rle", f"x = 2, y = 1, rule = Seeds\n2o!\n{SEEDS}")
    run("in.rle --steps 1 --device reference -o one.snap")
    run(f"one.snap --steps 1 --device reference -o two.{ending}")
    assert rle_of(f"two.{ending}", steps=1) == MOVED.format("Seeds") + SEEDS
    on_torus = rle_of(f"two.{ending}", "--rule", "Seeds:T20,20", steps=1)
    assert on_torus == MOVED.format("Seeds:T20,20") + SEEDS


def test_the_users_rule_may_name_an_embedded_one_or_replace_it():
    write("in.rle", f"x = 2, y = 1, rule = Mine\n2o!\n@RULE Mine\n@TABLE\n{TABLE}")
    assert "Pos=2,0" in rle_of("in.rle", "--rule", "Mine:T9,9", steps=3)
    assert rle_of("in.rle", "--rule", "B3/S23", steps=1).endswith("rule = B3/S23\n!\n")
    assert "no Yours.rule" in refusal_of("in.rle", "--rule", "Yours")


def test_each_member_of_a_sweep_has_its_own_rule():
    start = "x = 2, y = 1, rule = Seeds:T16,16\n2o!\n"
    left = SEEDS.replace("a,b,c,1,1", "a,1,b,c,1").replace("a,b,c,0,0", "a,0,b,c,0")
    names = [write(f"{i}.rle", start + rule) for i, rule in enumerate((SEEDS, left, ""))]
    alone = [run(f"{name} --steps 3 --device reference")["hash"] for name in names]
    assert [member["hash"] for member in sweep("--steps 3", *names)["members"]] == alone
    assert len(set(alone)) == 3


@pytest.mark.parametrize(
    "text",
    [
        f"#R 23/36\n{ROW}",
        f"#R HighLife\n{ROW}",
        f"#Rule B36/S23\n{ROW}",
        f"#C Rule: B36/S23 (HighLife)\n{ROW}",
        "#R 23/36\nx = 3, y = 1, rule = b36/s23\n3o!",
        "#C Rule: B3/S23 has no replicator\nx = 3, y = 1, rule = B36/S23\n3o!",
        "!Rule: B36/S23\nOOO\n",
        "#R 23/36\nOOO\n",
        "#Life 1.05\n#R 23/36\n#N Blinker\n***\n",
        "#Life 1.05\n#N\n#R 23/36\n***\n",
        "#MCell\n#GAME Vote\n#RULE 46789\n#GOLLY B36/S23\n#L 3A\n",
    ],
)
def test_a_stated_rule_runs(text):
    assert rle_of(write("in", text)).endswith("rule = B36/S23\n3o!\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#R 23/36\nx = 3, y = 1, rule = B3/S23\n3o!", "in:2: the rule 'B3/S23' is not the rule"),
        ("#Life 1.05\n#R 23/36\n#N\n***\n", "in:3: the rule 'B3/S23' is not the rule '23/36'"),
        (f"x = 3, y = 1, rule = B3/S23\n3o!\n{SEEDS}", "in:3: the @RULE 'Seeds' is not the rule"),
        (f"{ROW}{SEEDS}{SEEDS}", "in:3: several rules"),
        ("!Rule: my own\nOOO\n", "in:1: rule 'my own'"),
        ("#MCell\n#GAME Vote\n#RULE 4678/3\n#L 3A\n", "in:2: gridstep lacks MCell's game 'Vote'"),
    ],
)
def test_a_rule_in_doubt_is_the_users_to_choose(text, cause):
    message = refusal_of(write("in", text))
    assert cause in message
    assert "--rule" in message
    assert rle_of("in", "--rule", "B2/S").endswith("rule = B2/S\n3o!\n")


@pytest.mark.parametrize(
    "start", ["#N Row\n#CXRLE Pos=-7,4\n", "#R -7 4\n", "#P -7 4\n", "#R 1 1\n#CXRLE Pos=-7,4\n"]
)
def test_a_stated_position_is_kept(start):
    assert rle_of(write("in", start + ROW)).startswith("#CXRLE Pos=-7,4 ")


@pytest.mark.parametrize("mark", "xyz")
def test_marks_are_live_cells(mark):
    marked = rle_of(write("in", f"x = 7, y = 2\n3{mark}b{mark}o$\n{mark}b{mark}!"))
    assert marked == rle_of(write("in", "x = 7, y = 2\n3ob2o$obo!"))


def test_a_state_that_is_split_over_lines_is_joined():
    assert rle_of(write("in", "x = 1, y = 1, rule = /2/99\np \r\n A!")).endswith("\npA!\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 3, y = 1\no?o!", "in:2: '?' is not a cell"),
        ("x = 3, y = 1\nopo!", "in:2: 'p' is not a cell"),
        ("x = 3, y = 1, rule = /2/9\nBx.B!", "in:2: x, y or z marks"),
        ("x = 3, y = 1\no0bo!", "in:2: a count of 0"),
        ("x = 3, y = 2\no#bo$o!", "in:2: '#' among the cells"),
        ("x = 3, y = 2\n3o!$3o!", "in:2: more cells follow the '!'"),
        ("x = 3, y = 9\n3o$3o", "cut short"),
        ("x = 3, y = 1, rules = HighLife\n3o!", "in:1: 'rules = HighLife' is no field"),
        ("x = 3, y = 1, h = -4\n3o!", "in:1: 'h = -4' is no field"),
        (f"#CXRLE Pos:1,2\n{ROW}", "in:1: expected only Pos=X,Y and Gen=N"),
        (f"#CXRLE Pos=1,2\n#CXRLE Pos=2,2\n{ROW}", "in:2: line 1 gives another position"),
        (f"{ROW}@TABLE\n{TABLE}", "in:3: a rule below the cells starts with"),
        (f"{ROW}\n{SEEDS}0,1\n", "in:14: a vonNeumann transition has 6 fields"),
        ("!\nOkO\n", "in:2: plaintext is made of"),
        ("!\n.O\n  O\n", "in:3: the blanks in this picture"),
        ("!\nO O\n", "in:2: the blanks in this picture"),
        (".O\n. O\n", "in:2: the blanks in this picture"),
        (".1.\n.1.\n", "not RLE: there is no header"),
        ("O,O\n", "this has ','"),
        ("!\n.1.\n", "in:2: 1 could be a count or a live cell"),
        ("!\nOO.\n#..\n", "in:3: this line could be a comment or a row"),
        ("#Life 1.05\n *\n  *\n***\n", "in:3: this row is not indented"),
        ("[M2]\n*$\n4 1 0 0 0\n**$\n", "cut short"),
        ("#MCell\n#GAME Generations\n#RULE /2/3\n#CCOLORS 9\n#L AC\n", "in:5: a cell's state is 3"),
        ("#MCell\n#L A$\n2A\n", "in:3: a line of MCell starts with '#'"),
        ("#MCell\n#RULE 23/3\n", "no #L line"),
    ],
)
def test_what_would_lose_or_move_a_cell_is_refused(text, cause):
    assert cause in refusal_of(write("in", text))


@pytest.mark.parametrize(
    "settings", ["#BOARD 10x10\n", "#GAME Larger than Life\n#RULE R1,C0,M0,S2..3,B3..3,NM\n"]
)
def test_mcell_keeps_cells_that_golly_would_push_off_the_board(settings):
    write("in", f"#MCell\n{settings}#L 8$7.3A\n")
    assert run("in --steps 0 --device reference")["population"] == 3
