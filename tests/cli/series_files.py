"""Reading a time series with readers that share no code with gridstep."""

from pathlib import Path
from xml.etree import ElementTree

import netCDF4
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


def read_netcdf(path):
    """The dimensions and the values of each variable, of which none may be missing."""
    with netCDF4.Dataset(path) as file:
        assert file.data_model == "NETCDF4"
        values = {name: variable[:] for name, variable in file.variables.items()}
        assert not any(array.mask.any() for array in values.values())
        return {name: " ".join(file[name].dimensions) for name in values}, values


def frames_of(path, field="u"):
    """A field's values in C order, by time."""
    if path.endswith(".pvd"):
        frames = [(time, read_vti(file)[1][field].tolist()) for time, file in listed(path)]
    else:
        values = read_netcdf(path)[1]
        frames = [
            (t, u.ravel().tolist()) for t, u in zip(values["time"], values[field], strict=True)
        ]
    assert len(dict(frames)) == len(frames)
    return dict(frames)
