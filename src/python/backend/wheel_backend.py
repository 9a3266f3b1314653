"""meson-python's build backend, with auditwheel run on each wheel.

A wheel that pip builds then carries the libraries that it needs, and works on another machine.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import mesonpy
from mesonpy import build_editable as build_editable
from mesonpy import build_sdist as build_sdist
from mesonpy import get_requires_for_build_editable as get_requires_for_build_editable
from mesonpy import get_requires_for_build_sdist as get_requires_for_build_sdist
from mesonpy import get_requires_for_build_wheel as get_requires_for_build_wheel


def _run(*command: str) -> None:
    subprocess.run([sys.executable, "-m", *command], check=True)


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / mesonpy.build_wheel(folder, config_settings, metadata_directory)
        # MPI's library has to be that of the machine's mpirun. SDL loads the desktop's libraries
        # as it runs, and crashes if the wheel has brought second copies of them.
        # Fonts are found by the machine's own fontconfig, whose settings no other copy could read.
        own = ("libmpi*.so*", "libSDL2*", "libfontconfig*", "libfreetype*")
        excluded = [f"--exclude={library}" for library in own]
        _run("auditwheel", "repair", *excluded, f"-w{folder}/out", str(plain))
        (repaired,) = Path(folder, "out").iterdir()
        # meson-python takes any library in the package for an extension of this one Python.
        _run("wheel", "tags", "--remove", "--python-tag=py3", "--abi-tag=none", str(repaired))
        (wheel,) = Path(folder, "out").iterdir()
        shutil.copy(wheel, wheel_directory)
        return wheel.name
