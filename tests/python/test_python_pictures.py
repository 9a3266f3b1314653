"""What a notebook shows, and the files of pictures."""

import base64
import io
import re

import numpy as np
import pytest
from helpers import GLIDER
from helpers import gridstep as command
from PIL import Image, ImageSequence

import gridstep


def simulation(*source, **options):
    return gridstep.Simulation(*source, device="reference", **options)


def frames_of(file):
    return [np.array(frame.convert("L")) for frame in ImageSequence.Iterator(Image.open(file))]


def test_a_simulation_shows_itself():
    (picture,) = frames_of(io.BytesIO(simulation("glider")._repr_png_()))
    assert np.array_equal(picture[16::32, 16::32] != picture[16, 16], GLIDER)


@pytest.mark.parametrize(
    ("source", "size", "look", "shape"),
    [
        ("heat-1d", 100, {}, (48, 500)),
        ("heat-1d", 5000, {}, (48, 512)),
        ("heat", (2000, 100), {}, (25, 512)),
        ("heat-3d", (4, 16, 32), {"slice": "x=1"}, (512, 256)),
    ],
)
def test_a_picture_has_the_grids_proportions(source, size, look, shape):
    pixels = simulation(source, size=size).render(**look)
    assert pixels.shape == (*shape, 4)
    assert pixels[..., 3].all()


def test_a_film_on_the_plane_keeps_its_view():
    sim = simulation("glider")
    data = re.search(r'base64,(.*?)"', sim.play(8, 4)._repr_html_())[1]
    frames = frames_of(io.BytesIO(base64.b64decode(data)))
    assert (len(frames), sim.step) == (3, 8)
    for shift, frame in enumerate(frames):
        live = frame[16::32, 16::32] != frame[-1, 0]
        assert np.array_equal(live, np.pad(GLIDER, (shift, 2 - shift)))


def test_a_films_frames_share_their_colours():
    sim = simulation({"size": [2, 2], "fields": {"u": "x"}, "update": "u' = u + 1;"})
    first, second = frames_of(io.BytesIO(sim.play(1, palette="grey").gif))
    assert first[0, 0] < first[0, -1] == second[0, 0] < second[0, -1]


def test_files_are_those_of_the_command():
    sim = simulation("gray-scott", size=(40, 30))
    look = {"field": "v", "range": (0, 0.5), "palette": "ice", "region": (2, 3, 20, 10), "scale": 2}
    sim.save_film("ours.gif", 20, 10, **look)
    sim.save("ours.png", **look)
    command(
        "run gray-scott --size 40x30 --steps 20 --every 10 --device reference --field v "
        "--range 0:0.5 --palette ice --region 2,3,20,10 --scale 2 -o its.png -o its.gif"
    )
    for kind in "png", "gif":
        assert np.array_equal(frames_of(f"ours.{kind}"), frames_of(f"its.{kind}"))


def test_a_volume_is_the_commands():
    look = {"view": "surface", "level": 40, "azimuth": 50, "elevation": -9, "zoom": 1.5}
    options = " ".join(f"--{name} {value}" for name, value in look.items())
    command(f"run heat-3d --steps 0 --device reference {options} --pixels 48x32 -o a.png")
    sim = simulation("heat-3d")
    sim.save("b.png", pixels=(48, 32), **look)
    saved = np.array(Image.open("a.png"))
    assert np.array_equal(saved, Image.open("b.png"))
    drawn = sim.render((48, 32), **look)[..., :3]  # with fewer rays
    assert np.array_equal(drawn[0, 0], saved[0, 0])
    assert np.abs(drawn.astype(int) - saved).mean() < 2


def test_a_state_that_stands_still_plays_one_turn():
    sim = simulation("life-3d", size=(6, 5, 4))
    look = {"view": "volume", "pixels": (40, 40)}
    shown = frames_of(io.BytesIO(sim.play(0, orbit=120, **look).gif))
    assert len(shown) == 3
    turned = Image.fromarray(sim.render(azimuth=240, **look)).convert("L")
    assert np.argmin([np.abs(frame.astype(int) - turned).sum() for frame in shown]) == 2


@pytest.mark.parametrize(
    ("look", "message"),
    [
        ({"view": "cloud"}, "view must be"),
        ({"zoom": 2}, "zoom= needs view="),
        ({"view": "volume", "zoom": "near"}, "zoom must be a number"),
        ({"view": "volume", "opacity": 0}, "opacity must be above 0"),
        ({"view": "volume", "slice": "z=1"}, "slice= is only for"),
    ],
)
def test_a_bad_view_is_refused(look, message):
    with pytest.raises(gridstep.InputError, match=message):
        simulation("heat-3d").render(**look)
