"""The examples in --help and in the manual run as they are written."""

import re
from pathlib import Path

import pytest
from helpers import ROOT, gridstep, shell
from PIL import Image


@pytest.mark.parametrize(
    "line",
    [
        f"{name} --help"
        for name in ("", "run", "sweep", "record", "check", "diff", "identify", "info", "bench")
    ],
)
def test_help_examples(line):
    examples = re.findall(r"^  (gridstep (?:.*\\\n)*.*)", gridstep(line).stdout, re.MULTILINE)
    assert examples
    for example in examples:
        shell(example)


@pytest.mark.parametrize(
    "command", ["run", "view", "sweep", "record", "check", "diff", "identify", "bench"]
)
def test_help_names_every_option(command):
    options = [line.split()[0] for line in gridstep(f"__complete {command}").stdout.splitlines()]
    text = gridstep(f"{command} --help").stdout
    if command in ("view", "sweep", "record"):
        text += gridstep("run --help").stdout
    assert "--json" in options
    assert [name for name in options if not re.search(rf"{name}(?![\w-])", text)] == []


def test_help_names_every_bench_case():
    source = (ROOT / "src" / "apps" / "cli" / "bench_list.c").read_text()
    names = re.findall(r'\{"([\w-]+)", BENCH_', source)
    text = gridstep("bench --help").stdout
    assert names
    assert [name for name in names if not re.search(rf" {name}\b", text)] == []


def test_version():
    version = re.search(r" version: '(.+)'", (ROOT / "meson.build").read_text())[1]
    assert gridstep("--version").stdout == f"gridstep {version}\n"


def pixels(path):
    with Image.open(path) as image:
        return image.size, hash(image.convert("RGB").tobytes())


@pytest.mark.parametrize(
    "page",
    [
        str(page.relative_to(ROOT))
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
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
    for name in re.findall(r"\]\(\.\./images/(.+?)\)", text):
        assert pixels(name) == pixels(ROOT / "docs" / "images" / name), name
