"""Reading a time series with readers that share no code with gridstep."""

from pathlib import Path
from xml.etree import ElementTree

from test_model_files import read_vti


def listed(path):
    """The time and the path of each frame of a ParaView collection."""
    root = ElementTree.parse(path).getroot()
    assert root.get("type") == "Collection"
    frames = root.iterfind("Collection/DataSet")
    return [(float(f.get("timestep")), Path(path).parent / f.get("file")) for f in frames]


def image_data(path):
    text = Path(path).read_bytes().split(b"<AppendedData")[0]
    return ElementTree.fromstring(text + b"</VTKFile>").find("ImageData")


def frames_of(path, field="u"):
    """A field's values in C order, by time."""
    frames = [(time, read_vti(file)[1][field].tolist()) for time, file in listed(path)]
    assert len(dict(frames)) == len(frames)
    return dict(frames)
