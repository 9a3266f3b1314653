"""Taking a snapshot apart and putting one together, from docs/reference/snapshots.md alone."""

import ctypes
import io
import json
import zipfile

import numpy as np
from helpers import ROOT

SAMPLES = ROOT / "tests" / "samples"

_xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
_xxh3.restype, _xxh3.argtypes = ctypes.c_uint64, [ctypes.c_char_p, ctypes.c_size_t]


def checksum(data):
    return f"{_xxh3(data, len(data)):016x}"


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def manifest_of(path):
    return json.loads(members_of(path)["manifest.json"])


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def write_zip(path, members, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def forge(original, path, members=None, **keys):
    """Copy a snapshot with some members and keys replaced, and with the right checksums."""
    members = {**members_of(original), **(members or {})}
    manifest = {**json.loads(members.pop("manifest.json")), **keys}
    manifest["members"] = {name: checksum(data) for name, data in members.items()}
    del manifest["checksum"]
    text = json.dumps({**manifest, "checksum": "0" * 16})
    text = json.dumps({**manifest, "checksum": checksum(text.encode())})
    write_zip(path, {**members, "manifest.json": text})
