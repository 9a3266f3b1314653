"""NVIDIA's driver is used even if no ICD file names it. fake_nvidia.c stands in for it."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from helpers import BUILD, GRIDSTEP, gridstep, run, shell

DRIVER = "libnvidia-opencl.so.1"
HEAT = "heat --size 16 --steps 4 --strategy queued"


@pytest.fixture(autouse=True)
def _driver_without_icd_file(monkeypatch, tmp_path):
    """OPENCL_VENDOR_PATH moves the folder that ocl-icd reads by default."""
    shutil.copy(BUILD / "tests" / "libfake_nvidia.so", DRIVER)
    os.mkdir("vendors")
    Path("vendors/pocl.icd").write_text("libpocl.so.2\n")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("OPENCL_VENDOR_PATH", "vendors")
    monkeypatch.setenv("FAKE_NVIDIA_LOG", "asked.log")
    for name in ("GRIDSTEP_DEVICE", "OCL_ICD_VENDORS"):
        monkeypatch.delenv(name, raising=False)


def devices(**env):
    """The kind of each device, and that of the default one."""
    done = gridstep("devices --json", env=env)
    assert done.stderr == ""
    found = json.loads(done.stdout)["devices"]
    return [d["kind"] for d in found], next(d["kind"] for d in found if d["default"])


def test_its_gpu_is_the_default_and_gives_the_right_result():
    assert devices() == (["cpu", "gpu"], "gpu")
    done = gridstep(f"run {HEAT} --verify --json")
    result = json.loads(done.stdout)
    assert (result["device"], result["verified"], done.stderr) == ("Fake GPU", True, "")
    assert run(f"{HEAT} --device 1")["device"] == "Fake GPU"


def test_with_no_vendors_folder():
    shutil.rmtree("vendors")
    assert devices() == (["gpu"], "gpu")
    assert run(HEAT)["device"] == "Fake GPU"


def test_with_an_icd_file_it_is_listed_once():
    Path("vendors/nvidia.icd").write_text(DRIVER + "\n")
    assert devices() == (["gpu", "cpu"], "gpu")


def test_choosing_the_vendors_hides_it():
    env = {"OCL_ICD_VENDORS": "vendors"}
    assert devices(**env) == (["cpu"], "cpu")
    assert "OCL_ICD_VENDORS" in gridstep(f"run {HEAT} --device gpu", env=env, status=3).stderr
    assert not Path("asked.log").exists()


def test_a_run_on_the_cpu_does_not_start_it():
    for line in (f"{HEAT} --device cpu", "glider --steps 4"):
        assert run(line)["device"] != "Fake GPU"
    assert not Path("asked.log").exists()


@pytest.mark.skipif(Path("/dev/nvidiactl").exists(), reason="with a real GPU, a run warns")
def test_a_driver_with_no_gpu_is_asked_once_and_leaves_the_cpu(monkeypatch):
    gridstep(f"record {HEAT} --device cpu -o a.snap")
    monkeypatch.setenv("FAKE_NVIDIA_NO_GPU", "1")
    assert gridstep("check a.snap a.snap").stderr == ""
    assert Path("asked.log").read_text() == "asked\n"
    assert "finds no GPU" in gridstep("devices").stderr
    assert "finds no GPU" in gridstep(f"run {HEAT} --device gpu", status=3).stderr


def test_a_library_of_that_name_that_is_no_driver_is_passed_over():
    shutil.copy(BUILD / "tests" / "libspy.so", DRIVER)
    assert devices() == (["cpu"], "cpu")


def test_the_library_finds_it_too():
    if b"libasan" in GRIDSTEP.read_bytes():
        pytest.skip("Python cannot load a library that has AddressSanitizer")
    Path("host.py").write_text(f"""
import ctypes as c
class Params(c.Structure):
    _fields_ = [("size", c.c_size_t), ("input", c.c_char_p)]
lib, sim = c.CDLL("{BUILD}/src/libgridstep.so"), c.c_void_p()
params = Params(c.sizeof(Params), b"heat")
print(lib.gridstep_sim_create(c.byref(params), c.byref(sim), None))
lib.gridstep_sim_destroy(sim)
""")
    shutil.rmtree("vendors")
    env = {"POCL_CACHE_DIR": "pocl", "POCL_WORK_GROUP_SPECIALIZATION": "0"}
    assert shell(f"{sys.executable} host.py", env) == "0\n"
