"""The library ignores the locale that its host program has set."""

import re
import subprocess

from helpers import ROOT
from scripts import script

WORK = """
    import locale
    import gridstep

    locale.setlocale(locale.LC_ALL, "")
    print(locale.localeconv()["decimal_point"])
    for rule in ["WIREWORLD", "B2I3/S23-I", "LIFEHISTORY"]:
        print(gridstep.Simulation(rule=rule, soup=0.4, size=(20, 20)).run(3).hash)
    print(gridstep.Simulation(rule="3D4,7/5,8", soup=0.25, size=(8, 8, 8)).hash)
    model = {"size": [4], "params": {"k": 0.5}, "fields": {"u": "k*x"}, "update": "u' = k*u;"}
    sim = gridstep.Simulation(model, boundary="PERIODIC")
    sim.params["k"] = 0.25
    sim.run(1).save("a.VTI")
    sim.save("a.snap")
    print(gridstep.Simulation("a.snap").run(1)["u"].tolist())
    try:
        gridstep.Simulation(soup=1.5)
    except gridstep.InputError as error:
        print(error)
"""


def test_turkish_letters_and_a_decimal_comma_change_nothing(tmp_path):
    name = "tr_TR.ISO-8859-9"
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", tmp_path / name], check=True)
    env = {"LOCPATH": str(tmp_path), "GRIDSTEP_DEVICE": "reference"}
    plain, turkish = (script(WORK, env={**env, "LC_ALL": each}) for each in ["C", name])
    assert "[0.0, 0.03125, 0.0625, 0.09375]" in plain
    assert "not 1.5" in plain
    assert (plain[0], turkish[0], turkish[1:]) == (".", ",", plain[1:])


def test_only_one_file_calls_functions_that_follow_the_locale():
    letters = r"to(lower|upper)|is(alpha|alnum|upper|lower|space|print|punct|x?digit)|strn?case\w+"
    calls = rf"\b({letters}|strto[df]|atof|\w*scanf|v\w*printf)\("
    real_formats = r'\b\w*printf\([^;"]*"[^;]*?%[-+#\d.*]*[aefgEG]'
    files = [f for f in (ROOT / "src").rglob("*.[ch]") if "apps" not in f.relative_to(ROOT).parts]
    code = {f: re.sub(r"/\*.*?\*/|base_\w+", "", f.read_text(), flags=re.S) for f in files}
    assert [f.name for f in files if re.search(f"{calls}|{real_formats}", code[f])] == [
        "c_locale.c"
    ]
