"""What a user gets from `meson install`, from a .deb, and from gridstep as a subproject."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from helpers import BUILD, ROOT, shell
from sources import copy_sources

# They share one build, so they must share one process.
pytestmark = pytest.mark.xdist_group("install")
# The optimiser takes most of a build's time, and is not on trial here.
QUICK = "-Doptimization=0 -Ddebug=false"
PROGRAMS = [
    name for name in ("gridstep", "gridstep-view", "gridstep-mpi") if (BUILD / name).exists()
]
MAKES_DEBS = shutil.which("dpkg-shlibdeps")
LIBRARY_PAGE = (ROOT / "docs/how-to/library.md").read_text()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed from an archive of a clone, of which nothing is left. A .deb lies beside it."""
    top = tmp_path_factory.mktemp("installed")
    work, prefix = top / "work", top / "a prefix"
    copy_sources(work / "clone")
    shell(
        f"""cd clone
        git init -q && git add . && git -c user.name=test -c user.email= commit -qm test
        meson setup build -Dtests=disabled -Dviewer=disabled -Dmpi=disabled
        meson dist -C build --no-tests --formats gztar
        cd .. && tar xf clone/build/meson-dist/*.tar.gz && rm -rf clone && cd gridstep-*
        meson setup build --prefix '{prefix}' --libdir lib -Dtests=disabled {QUICK}
        meson install -C build
        if {"true" if MAKES_DEBS else "false"}; then
            meson configure build --prefix /usr && src/apps/install/deb.sh build '{top}'
        fi""",
        cwd=work,
        env={"GIT_CONFIG_GLOBAL": os.devnull},
    )
    shutil.rmtree(work)
    return prefix


@pytest.fixture
def use(prefix):
    """Runs a command as somebody who has set the variables that docs/how-to/install.md names."""
    env = {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
        "POCL_WORK_GROUP_SPECIALIZATION": "0",
        "POCL_CACHE_DIR": str(Path.cwd() / "pocl"),
    }
    return lambda command: shell(command, env=env)


def needs(path):
    return re.findall(r"NEEDED +(\S+)", shell(f"objdump -p '{path}'"))


def test_the_programs_run_with_no_checkout_and_no_variables(prefix):
    assert sorted(os.listdir(prefix / "bin")) == sorted(PROGRAMS)
    for program in PROGRAMS:
        assert "Usage: " in shell(f"'{prefix}/bin/{program}' --help")
    result = shell(f"'{prefix}/bin/gridstep' run wireworld-diodes --steps 9 --verify --json")
    assert json.loads(result)["verified"]
    assert os.listdir(prefix / "include") == ["gridstep.h"]
    assert re.search(
        r"SONAME +libgridstep.so.0\n", shell(f"objdump -p '{prefix}/lib/libgridstep.so'")
    )


@pytest.mark.skipif("gridstep-view" not in PROGRAMS, reason="built without SDL")
def test_the_desktop_entry_finds_the_viewer(prefix):
    entry = prefix / "share/applications/gridstep.desktop"
    assert shell(f"desktop-file-validate '{entry}'") == ""
    keys = dict(re.findall(r"^(\w+)=(.*)", entry.read_text(), re.MULTILINE))
    assert (prefix / f"share/icons/hicolor/scalable/apps/{keys['Icon']}.svg").exists()
    command = keys["Exec"].replace("%f", "glider")
    said = shell(f"env -u DISPLAY -u WAYLAND_DISPLAY {command} 2>&1 || echo status $?")
    assert "gridstep run" in said
    assert said.endswith("status 3\n")


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_man_page_says_all_that_help_does(prefix, use, program):
    said = use(f"{program} --help")
    for command in (
        re.findall(r"^  ([a-z]+)  ", said, re.MULTILINE) if program == "gridstep" else ()
    ):
        said += use(f"gridstep {command} --help")
    page = prefix / f"share/man/man1/{program}.1"
    assert shell(f"groff -man -ww -Tutf8 -z '{page}' 2>&1") == ""
    shown = iter(re.findall(r"\w+|--", shell(f"groff -man -Tascii -P-cbou -rLL=999n '{page}'")))
    assert [
        word for word in re.findall(r"\w+|--", said.replace("Usage:", "")) if word not in shown
    ] == []


def test_completion(prefix, use):
    def offers(line):
        words = line.split(" ")
        return use(
            f"""source '{prefix}/share/bash-completion/completions/gridstep'
            COMP_WORDS=({line}) COMP_CWORD={len(words) - 1}
            set +e; _gridstep gridstep '{words[-1]}' '{words[-2]}'; echo "${{COMPREPLY[@]}}" """
        ).split()

    Path("glide.rle").touch()
    assert offers("gridstep r") == ["run", "record"]
    assert offers("gridstep run gli") == ["glide.rle", "glider"]
    assert offers("gridstep sweep --soup") == ["--soup", "--soup-size"]
    assert offers("gridstep run -o gli") == []
    assert offers("gridstep run --json aco") == ["acorn"]
    for option in ("--device", "--strategy", "--boundary"):
        assert all(
            value in use("gridstep run --help") for value in offers(f"gridstep run {option} ")
        )
    assert offers("gridstep run --strategy q") == ["queued"]
    for command in offers("gridstep ")[:-2]:
        for option in offers(f"gridstep {command} --"):
            # The mistake at the end stops a command before it does anything.
            said = use(f"gridstep {command} {option} 1 --mistake 2>&1 || true")
            assert not re.search(f"unknown option '{option}'|{option}: it is for", said)


@pytest.mark.parametrize(
    ("program", "printed"),
    re.findall(r"```c\n(.*?)```.*?```text\n(.*?)```", LIBRARY_PAGE, re.DOTALL),
    ids=["model", "batch"],
)
def test_the_library_examples_print_what_they_show(use, program, printed):
    Path("example.c").write_text(program)
    command = re.search(r"```sh\n(.*?)```", LIBRARY_PAGE, re.DOTALL)[1]
    command = command.replace("cc ", "cc -std=c11 -Wall -Wextra -pedantic -Werror ")
    # eval undoes pkg-config's quoting of the space in the prefix.
    assert use(f'eval "{command}"') == printed


def test_a_cpp_program(use):
    source = Path(__file__).with_name("threads.cpp")
    use(
        f"""eval "g++ -std=c++11 -Wall -Wextra -pedantic -Werror -pthread '{source}' \
            $(pkg-config --cflags --libs gridstep)" """
    )
    runs = [
        f"gridstep run --soup 0.5 --size 64 --seed {seed} --steps 500 --json" for seed in range(3)
    ]
    assert use("./a.out").split() == [json.loads(use(run))["hash"] for run in runs]
    assert use("pkg-config --print-requires --print-requires-private gridstep") == ""
    assert use("gridstep --version") == "gridstep " + use("pkg-config --modversion gridstep")


@pytest.mark.skipif(not MAKES_DEBS, reason="not Debian or Ubuntu")
def test_the_package_depends_on_all_that_it_links(prefix):
    (package,) = prefix.parent.glob("gridstep_*.deb")
    depends = shell(f"dpkg-deb -f '{package}' Depends")
    assert "| opencl-icd" in depends
    names = " ".join(re.findall(r"(?:^|, )([^ ,\n]+)", depends)[:-1])
    provided = {Path(line).name for line in shell(f"dpkg-query -L {names}").splitlines()}
    shell(f"dpkg-deb -x '{package}' root")
    assert sorted(os.listdir("root/usr/bin")) == sorted(PROGRAMS)
    for program in Path("root/usr/bin").iterdir():
        assert set(needs(program)) <= provided
    assert Path("root/usr/share/man/man1/gridstep.1.gz").exists()


def test_as_a_subproject_on_a_machine_without_sdl_or_mpi():
    copy_sources(Path("subprojects/gridstep"))
    page = (ROOT / "docs/how-to/install.md").read_text()
    Path("meson.build").write_text(
        re.search(r"```meson\n(.*?)```", page, re.DOTALL)[1]
        + "custom_target(output: 'list', command: [find_program('gridstep'), 'list'],"
        + " capture: true, build_by_default: true)\n"
    )
    Path("main.c").write_text(
        "#include <gridstep.h>\n#include <stdio.h>\n"
        "int main(void) { return puts(gridstep_version()) < 0; }\n"
    )
    Path("pkg-config").write_text(
        '#!/bin/sh\ncase "$*" in *sdl*|*mpi*|*gridstep*) exit 1;; esac\nexec pkg-config "$@"\n'
    )
    Path("pkg-config").chmod(0o755)
    Path("bare.ini").write_text(
        f"[binaries]\npkgconfig = '{Path.cwd()}/pkg-config'\nsdl2-config = 'false'\n"
        "cmake = 'false'\nmpicc = 'false'\n"
    )
    said = shell("meson setup alone subprojects/gridstep --native-file bare.ini -Dtests=disabled")
    assert len(re.findall(r"\(needs .+\) *: NO", said)) == 2

    shell(
        f"""meson setup build --native-file bare.ini {QUICK}
        meson install -C build --destdir "$PWD/root" """
    )
    assert shell("build/mine") in shell("gridstep --version")
    assert "glider" in Path("build/list").read_text()
    assert shell("meson introspect build --tests").strip() == "[]"
    commands = json.loads(Path("build/compile_commands.json").read_text())
    (own,) = (entry["command"] for entry in commands if entry["file"] == "../main.c")
    assert not re.search("_GNU_SOURCE|-Wconversion|-std=|fp-contract", own)
    assert all(
        path.name.startswith("libgridstep.so") for path in Path("root").rglob("*") if path.is_file()
    )
