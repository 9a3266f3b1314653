import signal

import pytest
from helpers import BUILD

# A shell's background job ignores SIGINT and hands that down, but tests stop programs with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, and all share one cache of built kernels."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRIDSTEP_CACHE_DIR", str(BUILD / "tests" / "cache"))
    monkeypatch.delenv("POCL_CACHE_DIR", raising=False)
