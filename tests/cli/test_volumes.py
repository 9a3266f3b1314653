"""What volumes and isosurfaces show, judged by a pinhole camera in NumPy.

These use the reference. tests/unit/test_volume_differential.c holds the kernels to it.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import gridstep, run, sweep
from PIL import Image, ImageSequence

SIDE = 120
BACKGROUND = (0x30, 0x34, 0x3D)
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")


@pytest.fixture(autouse=True)
def _on_the_reference(monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")


def write_model(values, spacing=(1, 1, 1)):
    np.save("u.npy", values)
    Path("m.yaml").write_text(
        f"size: {list(values.shape[::-1])}\nspacing: {list(spacing)}\n"
        f"fields: {{u: {{file: u.npy, type: {values.dtype}}}}}\nupdate: u' = u;\n"
    )


def picture(options, source="m.yaml"):
    run(f"{source} --steps 0 --pixels {SIDE} -o a.png {options}")
    return np.array(Image.open("a.png").convert("RGB")).astype(int)


def covered(options):
    """The pixels that differ from those of an empty box."""
    return (picture(options) != picture(f"{options} --view surface --level 1e30")).any(axis=2)


def project(point, extent, azimuth=0, elevation=0, zoom=1):
    """The column and row of a point, and the pixels that a unit of length takes there."""
    a, e, half_angle = np.radians([30 + azimuth, 25 + elevation, 15])
    back = np.array([np.sin(a) * np.cos(e), -np.cos(a) * np.cos(e), np.sin(e)])
    right = np.array([np.cos(a), np.sin(a), 0])
    eye = back * np.linalg.norm(extent) / 2 / np.sin(half_angle)
    seen = np.subtract(point, np.divide(extent, 2)) - eye
    scale = 0.98 * zoom * SIDE / 2 / np.tan(half_angle) / -(seen @ back)
    return SIDE / 2 + scale * np.array([seen @ right, -seen @ np.cross(back, right)]), scale


def middle_of(mask):
    return np.argwhere(mask).mean(axis=0)[::-1] + 0.5


def distances(size, centre, spacing=(1, 1, 1)):
    z, y, x = np.indices(size[::-1])
    places = (np.stack([x, y, z], axis=-1) + 0.5) * spacing
    return np.linalg.norm(places - centre, axis=-1).astype(np.float32)


@pytest.mark.parametrize("camera", [(0, 0, 1), (100, -40, 1), (-30, 65, 1.3), (215, 10, 0.8)])
@pytest.mark.parametrize("kind", ["volume", "surface"])
def test_a_live_cell_is_where_the_camera_sees_it(camera, kind):
    cells = np.zeros((6, 9, 12), np.uint8)
    cells[4, 1, 9] = 1
    write_model(cells)
    mask = covered("--view {} --azimuth {} --elevation {} --zoom {}".format(kind, *camera))
    place, scale = project([9.5, 1.5, 4.5], [12, 9, 6], *camera)
    assert np.allclose(middle_of(mask), place, atol=0.5)
    assert scale**2 < mask.sum() < 1.74 * (scale + 1) ** 2


def test_a_cube_has_three_flat_faces():
    write_model(np.pad(np.ones((1, 1, 1), np.uint8), 1))
    pixels = picture("--view volume --zoom 2 --palette grey")
    faces = [[1.5, 1.5, 2], [1.5, 1, 1.5], [2, 1.5, 1.5]]
    spots = [project(face, [3, 3, 3], zoom=2)[0].astype(int) for face in faces]
    greens = [pixels[y - 1 : y + 1, x - 1 : x + 1, 1] for x, y in spots]
    assert all(np.ptp(green) <= 4 for green in greens)
    assert greens[0].mean() - 10 > greens[1].mean() > greens[2].mean() + 10


def test_shrinking_keeps_a_lone_cell():
    cells = np.zeros((1, 1, 9000), np.uint8)
    cells[0, 0, 4500] = 1
    write_model(cells)
    assert covered("--view volume --zoom 100").any()


@pytest.mark.parametrize(("level", "radius"), [("--level 5", 5), ("--range 0:16", 8)])
def test_a_surface_lies_at_its_level_in_the_models_units(level, radius):
    size, spacing, centre = (40, 12, 24), (0.5, 2, 1), (10, 13, 11)
    write_model(distances(size, centre, spacing), spacing)
    mask = covered(f"--view surface {level}")
    place, scale = project(centre, np.multiply(size, spacing))
    assert np.allclose(middle_of(mask), place, atol=0.5)
    for axis in (0, 1):
        assert mask.any(axis=axis).sum() == pytest.approx(2 * radius * scale + 0.5, abs=1.5)


@pytest.mark.parametrize("kind", ["volume", "surface"])
def test_a_signed_field_shows_both_signs_and_is_clear_at_zero(kind):
    size, centres = (32, 16, 16), [(8, 8, 8), (24, 8, 8)]
    low, high = (np.maximum(5 - distances(size, centre), 0) for centre in centres)
    write_model(high - low)
    options = f"--view {kind} --palette balance"
    pixels, mask = picture(options), covered(options)
    (x0, y0), (x1, y1), (x, y) = (project(p, size)[0].astype(int) for p in [*centres, (16, 8, 8)])
    assert pixels[y0, x0, 2] > pixels[y0, x0, 0] + 30
    assert pixels[y1, x1, 0] > pixels[y1, x1, 2] + 30
    assert not mask[y, x]


def test_opacity_follows_beer_and_lambert():
    write_model(np.ones((8, 8, 8), np.float32))
    line = "--view volume --range 0:1 --palette grey --azimuth -30 --elevation -25 --opacity"
    for opacity in (0.02, 0.06):
        through = np.exp(-opacity * 18 * 2 / np.sqrt(3))
        expected = 255 + through * (np.array(BACKGROUND) - 255)
        assert np.allclose(picture(f"{line} {opacity}")[SIDE // 2, SIDE // 2], expected, atol=2)


def test_the_level_of_a_volume_is_clear():
    write_model(np.minimum(distances((16, 16, 16), (8, 8, 8)), 4))
    assert covered("--view volume --level 4").sum() < covered("--view volume").sum() / 3


def test_a_region_cuts_the_volume():
    values = distances((20, 16, 8), (9, 9, 3))
    write_model(values)
    cut = picture("--view surface --region 3,8,12,7")
    write_model(np.ascontiguousarray(values[:, 8:15, 3:15]))
    assert np.array_equal(cut, picture("--view surface"))


def nearest_frames(film, pictures):
    """A GIF has too few colours to match exactly."""
    with Image.open(film) as frames:
        shown = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(frames)]
    return [int(np.argmin([np.abs(frame - each).sum() for each in pictures])) for frame in shown]


@needs_ffmpeg
@pytest.mark.parametrize("length", ["--steps 0", "--steps 3"])
def test_a_film_orbits(length):
    write_model(distances((12, 9, 6), (3, 3, 3)))
    line = "--view surface --level 2.5"
    run(f"m.yaml {length} {line} --azimuth 10 --orbit -90 --pixels {SIDE} -o a.gif")
    pictures = [picture(f"{line} --azimuth {10 - 90 * i}") for i in range(4)]
    assert nearest_frames("a.gif", pictures) == [0, 1, 2, 3]


def test_pictures_in_mid_run_are_those_of_their_steps():
    line = "heat-3d --size 12x10x8 --view volume --pixels 40x30"
    run(f"{line} --steps 4 --every 2 -o {{step}}.png")
    run(f"{line} --steps 2 -o a.png")
    assert Image.open("a.png").size == (40, 30)
    assert Path("a.png").read_bytes() == Path("2.png").read_bytes() != Path("4.png").read_bytes()


def test_a_sheet_shows_each_members_volume():
    line = "life-3d --size 8x8x8 --steps 0 --view volume --pixels 64 --vary density=0,0.5"
    sweep(f"{line} --sheet a.png")
    pixels = np.array(Image.open("a.png").convert("RGB")).astype(int)
    is_cube = pixels[..., 0] - pixels[..., 2] > 60
    is_cube &= pixels[..., 1] - pixels[..., 2] > 60
    left, right = (half.sum() for half in np.array_split(is_cube, 2, axis=1))
    assert (left, right > 500) == (0, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("heat --view volume", "--view: a volume needs a grid with three axes, and this has 2"),
        ("glider --view surface", "a surface needs a grid with three axes"),
        ("heat-3d --view cloud", "'cloud' is not slice, volume or surface"),
        ("heat-3d --zoom 2", "need --view volume or --view surface"),
        ("heat-3d --view volume --zoom 0", "--zoom: '0' is not a number above 0"),
        ("heat-3d --view volume --zoom 5000", "zoom is from 0.01 to 1000, not 5000"),
        ("heat-3d --view surface --level nan", "--level: 'nan' is not a number"),
        ("heat-3d --view volume --slice z=3", "--slice is only for --view slice"),
        ("heat-3d --view volume --scale 2", "give the size with --pixels"),
        ("heat-3d --view volume --pixels 9x9x9", "a width and a height"),
        ("heat-3d --view volume --pixels 20000", "width is from 1 to 16384"),
        ("heat-3d --view volume --orbit 1e-9", "at least 0.01"),
    ],
)
def test_a_bad_view_is_refused(line, message):
    assert message in gridstep(f"run {line} --steps 1 -o a.png", status=2).stderr
    assert not Path("a.png").exists()
