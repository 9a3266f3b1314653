"""gridstep.h is frozen, and abi.txt is the record of it.

A new function, a new value of an enum and a new member at the end of a struct that has struct_size
each add a line there. Any other change breaks programs that have been built.
"""

import re
from pathlib import Path

import pytest
from helpers import BUILD, ROOT, shell

HEADER = (ROOT / "src" / "include" / "gridstep.h").read_text()
RECORD = Path(__file__).with_name("abi.txt").read_text().splitlines()


def split_member(declaration):
    """The type, and the names that have it."""
    if pointer := re.fullmatch(r"(.*?\(\*)(\w+)(\).*)", declaration):
        return re.sub(r"(?<=[ *])\w+(?=[,)])", "", pointer[1] + pointer[3]), [pointer[2]]
    kind, names = re.fullmatch(
        r"(.*?)((?:\w+(?:\[\w+\])?, )*\w+(?:\[\w+\])?)", declaration
    ).groups()
    return kind, re.findall(r"\b[a-z]\w*", names)


def describe(header):
    """Lines for every signature and enum value, and for the layout of structs as compiled."""
    Path("gridstep.h").write_text(header)
    code = " ".join(re.sub(r"/\*.*?\*/|^#(\\\n|[^\n])*", "", header, flags=re.S | re.M).split())
    prints = []
    for result, name, parameters in re.findall(
        r"(?:GRIDSTEP_API|typedef) ([\w *]+?) ?(gridstep_\w+)\((.*?)\);", code
    ):
        types = re.sub(r"(?<=[ *])\w+(?=,|$)", "", parameters).replace(" ,", ",").strip()
        prints.append(f'puts("{name}({types}) gives {result}");')
    for name in re.findall(r"\w+", " ".join(re.findall(r"enum \{(.*?)\}", code))):
        if name.startswith("GRIDSTEP_"):
            prints.append(f'printf("{name} = %d\\n", {name});')
    code = re.sub(r"struct (\w+) \{(.*?)\};", r"typedef struct {\2} \1;", code)
    for body, struct in re.findall(r"typedef struct \{(.*?)\} (\w+);", code):
        for kind, names in map(split_member, body.split(";")[:-1]):
            for name in names:
                prints.append(
                    f'printf("{struct}.{name}: %zu bytes at %zu, {kind.strip()}\\n", '
                    f"sizeof((({struct} *)0)->{name}), offsetof({struct}, {name}));"
                )
        prints.append(f'printf("{struct}: %zu bytes\\n", sizeof({struct}));')
    Path("abi.c").write_text(
        f'#include "gridstep.h"\n#include <stdio.h>\nint main(void) {{ {" ".join(prints)} }}\n'
    )
    return shell("cc abi.c && ./a.out").splitlines()


def test_the_header_is_as_recorded():
    assert describe(HEADER) == RECORD


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("GRIDSTEP_IO = 4", "GRIDSTEP_IO = 7"),
        ("double min, max, mean;", "double max, min, mean;"),
        ("double soup;", "uint64_t soup;"),
        ("int64_t origin[3];", "int64_t origin[2];"),
        ("} gridstep_error;", "int line; } gridstep_error;"),
        ("gridstep_sim *sim, uint64_t steps,", "gridstep_sim *sim, uint32_t steps,"),
        ("typedef bool gridstep_progress_fn", "typedef int gridstep_progress_fn"),
        ("GRIDSTEP_API void gridstep_batch_destroy", "void gridstep_batch_destroy"),
    ],
)
def test_a_break_is_noticed(old, new):
    assert describe(HEADER.replace(old, new)) != RECORD


def test_the_library_exports_the_recorded_functions_and_nothing_else():
    exported = shell(f"nm -D --defined-only '{BUILD}/src/libgridstep.so'").split()[2::3]
    recorded = re.findall(r"^(\w+)(?<!_fn)\(", "\n".join(RECORD), re.M)
    assert sorted(exported) == sorted(recorded)


def test_a_struct_that_may_grow_has_no_padding():
    """Or a later member could lie in it, where struct_size cannot tell whether it was set."""
    record = "\n".join(RECORD)
    structs = re.findall(r"^(\w+)\.struct_size", record, re.M)
    assert structs
    for struct in structs:
        members = re.findall(rf"^{struct}\.\w+: (\d+) bytes", record, re.M)
        assert f"{struct}: {sum(map(int, members))} bytes" in RECORD


def test_every_function_is_documented():
    assert re.findall(r"(?<!\*/)\nGRIDSTEP_API .*", HEADER) == []
