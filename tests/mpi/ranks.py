"""Running gridstep-mpi on this machine, and comparing it with a single process."""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from helpers import BUILD, run

PROGRAM = BUILD / "gridstep-mpi"
ABSENT = "gridstep-mpi was not built"
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "127.0.0.0/8",
    "OMPI_MCA_orte_execute_quiet": "1",
    # Or mpirun waits a second before each of the signals that end a job.
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}
RESULTS = (
    "steps",
    "step",
    "rule",
    "model",
    "size",
    "origin",
    "hash",
    "population",
    "fields",
    "scalars",
)


def words_for(ranks, line, *more, verb="run"):
    """`ranks` is a count, or for each rank the variables that it alone has."""
    command = [PROGRAM, verb, *line.split(), *map(str, more)]
    if isinstance(ranks, int):
        return ["mpirun", "-n", str(ranks), *command]
    return ["mpirun", *[w for own in ranks for w in (":", "-n", "1", "env", *own, *command)][1:]]


@contextmanager
def started(words, env=None, stdin=subprocess.DEVNULL):
    # Open MPI leaks from plug-ins that it has unloaded. The unit test looks for the slabs' leaks.
    sanitizer = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}
    # Jobs that start together race to make and remove a shared folder.
    folder = {"OMPI_MCA_orte_tmpdir_base": str(Path.cwd())}
    with subprocess.Popen(
        words,
        env={**os.environ, **OPEN_MPI, **sanitizer, **folder, **(env or {})},
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as job:
        try:
            yield job
        finally:
            job.terminate()


def finish(job, status):
    """Return what a job printed, and the program's own messages."""
    out, errors = job.communicate(timeout=600)
    assert job.returncode == status, errors
    return out, [line for line in errors.splitlines() if line.startswith("gridstep")]


def mpirun(ranks, line, *more, status=0, verb="run", **options):
    with started(words_for(ranks, line, *more, verb=verb), **options) as job:
        return finish(job, status)


def split(ranks, line, *more, **options):
    """Return the JSON of a run."""
    return json.loads(mpirun(ranks, f"--json {line}", *more, **options)[0])


def whole(line, *more, **options):
    """The same from one process on the reference, which builds nothing."""
    return run(f"--device reference {line}", *more, **options)


def results(report):
    return {key: report.get(key) for key in RESULTS}


def check_same(ranks, line, *endings, is_model=False, env=None):
    """Compare a run, its --stats and its outputs with a single process's, byte for byte."""

    def files(name):
        return [f"--stats={name}.csv", *(f"-o{name}.{ending}" for ending in endings)]

    line = f"--stats-every 9 {line}"
    # A rule's programs serve any size, so this spares each rank building them.
    expected = (whole if is_model else run)(line, *files("whole"))
    report = split(ranks, line, *files("split"), env=env)
    assert results(report) == results(expected)
    for ending in ("csv", *endings):
        assert Path(f"split.{ending}").read_bytes() == Path(f"whole.{ending}").read_bytes(), ending
    return report


def process_of(job, rank):
    for task in Path(f"/proc/{job.pid}/task").iterdir():
        for child in (task / "children").read_text().split():
            if f"OMPI_COMM_WORLD_RANK={rank}\0" in Path(f"/proc/{child}/environ").read_text():
                return int(child)
    raise LookupError(rank)


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
