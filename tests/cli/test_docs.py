"""The examples in --help and in the manual run as they are written."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from helpers import BUILD, ROOT, gridstep


def shell(command):
    env = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", command], env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout


@pytest.mark.parametrize(
    "line",
    [f"{name} --help" for name in ("", "run", "sweep", "record", "check", "diff", "info", "bench")],
)
def test_help_examples(line):
    examples = re.findall(r"^  (gridstep (?:.*\\\n)*.*)", gridstep(line).stdout, re.MULTILINE)
    assert examples
    for example in examples:
        shell(example)


def test_help_names_every_option_and_bench_case():
    for source, command, pattern in (
        ("options.c", "run", r'\{"([a-z-]+)", \w+_argument'),
        ("check.c", "check", r'\{"([a-z-]+)", \w+_argument'),
        ("diff.c", "diff", r'\{"([a-z-]+)", \w+_argument'),
        ("bench_options.c", "bench", r'\{"([a-z-]+)", \w+_argument'),
        ("bench_cases.c", "bench", r'\{"([\w-]+)", BENCH_'),
    ):
        names = re.findall(pattern, (ROOT / "src" / "cli" / source).read_text())
        text = gridstep(f"{command} --help").stdout
        for sibling in ("sweep", "view") if command == "run" else ():
            text += gridstep(f"{sibling} --help").stdout
        assert names
        assert [name for name in names if not re.search(rf"[ -]{name}\b", text)] == []


def test_version():
    version = re.search(r" version: '(.+)'", (ROOT / "meson.build").read_text())[1]
    assert gridstep("--version").stdout == f"gridstep {version}\n"


@pytest.mark.parametrize(
    "page",
    [
        str(page.relative_to(ROOT))
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
        if "```console" in page.read_text()
    ],
)
def test_console_blocks_print_what_they_show(page):
    text = (ROOT / page).read_text()
    for name, model in re.findall(r"Save this as `(.+?)`.*?```yaml\n(.*?)```", text, re.DOTALL):
        Path(name).write_text(model)
    blocks = re.findall(r"```console\n(.*?)```", text, re.DOTALL)
    commands = re.findall(r"^\$ (.*)\n((?:[^$\n].*\n)*)", "".join(blocks), re.MULTILINE)
    assert commands
    for command, shown in commands:
        printed = shell(command.replace("./dev run", "gridstep run"))
        assert shown in printed


def test_the_header_is_valid_cpp_and_only_it_is_exported():
    header = ROOT / "src" / "include" / "gridstep.h"
    shell(f"g++ -std=c++11 -Wall -Wextra -pedantic -Werror -fsyntax-only -x c++ '{header}'")
    exported = re.findall(r" T (\w+)", shell(f"nm -D '{BUILD}/src/libgridstep.so'"))
    declared = re.findall(r"^GRIDSTEP_API [^(]*?(\w+)\(", header.read_text(), re.MULTILINE)
    assert sorted(exported) == sorted(declared)


@pytest.mark.parametrize(
    ("index", "printed"), [(0, "633 cells\n"), (1, "seed 1: 147\nseed 2: 175\nseed 3: 149\n")]
)
def test_the_library_examples_build_and_run(index, printed):
    page = (ROOT / "docs" / "library.md").read_text()
    Path("example.c").write_text(re.findall(r"```c\n(.*?)```", page, re.DOTALL)[index])
    os.symlink(ROOT / "src", "src")
    os.symlink(BUILD, "build")
    command = re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1]
    if "LSAN_OPTIONS" in os.environ:
        command = command.replace("cc ", "cc -fsanitize=address,undefined ")
    assert shell(command) == printed
    assert index or Path("acorn.png").read_bytes().startswith(b"\x89PNG")
