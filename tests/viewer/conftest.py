import pytest
from desktop import Desktop, Viewer
from helpers import BUILD


@pytest.fixture(scope="session")
def desktop():
    if not (BUILD / "gridstep-view").exists():
        pytest.skip("the viewer is not built")
    desktop = Desktop()
    yield desktop
    desktop.close()


@pytest.fixture
def start(desktop):
    """Start `gridstep view`, and kill it at the test's end if it is still there."""
    viewers = []

    def start(line, **env):
        viewers.append(Viewer(desktop, line, env))
        return viewers[-1]

    yield start
    for viewer in viewers:
        viewer.close()


@pytest.fixture
def view(start):
    """The same, but wait for the window too."""
    return lambda line, **env: start(line, **env).appear()
