"""Pictures and films: in files, as arrays, and in a notebook."""

import base64
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import numpy as np

from ._arrays import Array, Axis
from ._context import Owned
from ._errors import InputError
from ._handle import Handle
from ._library import StrPath, Struct, c_string, ffi, lib, real, whole
from ._stepping import Meter, frames

if TYPE_CHECKING:
    from PIL.Image import Image

_SIDE = 512  # pixels, unless a size is given
_STRIP_HEIGHT = 48  # of a model with one axis
_FARTHEST = 4 * 10**18
_BACKGROUND = 0x30343DFF  # of a volume, as in a file
_NUMBERS_OF_A_VIEW = ("azimuth", "elevation", "zoom", "orbit", "level", "opacity")
MAX_PLAYED_FRAMES = 1000


class Look(TypedDict, total=False):
    """What a picture shows. Simulation.save explains them."""

    field: str | None
    range: tuple[float, float] | None
    palette: str | None
    slice: str | None
    view: Literal["slice", "volume", "surface"] | None
    azimuth: float | None
    elevation: float | None
    zoom: float | None
    orbit: float | None
    level: float | None
    opacity: float | None
    pixels: Sequence[int] | None


def _numbers(name: str, values: Any, counts: tuple[int, ...]) -> list[Any]:
    if np.ndim(values) != 1 or len(values) not in counts:
        raise InputError(f"{name} must be {' or '.join(map(str, counts))} numbers, not {values!r}")
    return list(values)


def _sides(name: str, size: Sequence[int]) -> list[int]:
    return [
        whole(name, side, 1, lib.GRIDSTEP_MAX_PICTURE_SIDE) for side in _numbers(name, size, (2,))
    ]


def _is_volume(look: Look) -> bool:
    return look.get("view") not in (None, "slice")


def _view(look: Look) -> Struct | None:
    given: dict[str, Any] = {name: value for name, value in look.items() if value is not None}
    if not _is_volume(look):
        if idle := given.keys() & {*_NUMBERS_OF_A_VIEW, "pixels"}:
            raise InputError(f"{min(idle)}= needs view='volume' or view='surface'")
        return None
    if given["view"] not in ("volume", "surface"):
        raise InputError(f"view must be 'slice', 'volume' or 'surface', not {given['view']!r}")
    if "slice" in given:
        raise InputError("slice= is only for view='slice'")
    numbers = {name: real(name, given[name]) for name in _NUMBERS_OF_A_VIEW if name in given}
    for name in ("zoom", "opacity"):  # the library takes 0 for the default
        if numbers.get(name) == 0:
            raise InputError(f"{name} must be above 0")
    view = Struct("gridstep_view")
    view.set(
        kind=getattr(lib, f"GRIDSTEP_VIEW_{given['view'].upper()}"),
        has_level="level" in given,
        size=_sides("pixels", given["pixels"]) if "pixels" in given else [0, 0],
        **numbers,
    )
    return view


def _frames_per_stop(steps: int, look: Look) -> int:
    """A film of no steps makes one whole turn, if it orbits."""
    orbit = abs(real("orbit", look.get("orbit") or 0))
    if 0 < orbit < 0.01:
        raise InputError("orbit is at least 0.01 degrees")
    return max(round(360 / orbit), 1) if orbit > 0 and not steps else 1


def _params(kind: str, look: Look) -> Struct:
    if unknown := look.keys() - Look.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    params = Struct(kind)
    params.set_strings(
        field=look.get("field"), palette=look.get("palette"), slice=look.get("slice")
    )
    if (ends := look.get("range")) is not None:
        params.set(range=[real("range", end) for end in _numbers("range", ends, (2,))])
    if view := _view(look):
        params.set(view=view)
    return params


def save_params(region: Sequence[int] | None, scale: int | None, look: Look) -> Struct:
    params = _params("gridstep_save_params", look)
    if scale is not None:
        if _is_volume(look):
            raise InputError("scale= is only for view='slice'; give the size with pixels=")
        params.set(scale=whole("scale", scale, low=1))
    if region is not None:
        x, y, width, height = _numbers("region", region, (4,))
        origin = [whole("region", first, -_FARTHEST, _FARTHEST) for first in (x, y)]
        size = [whole("a side of region", side, low=1) for side in (width, height)]
        params.set(region=ffi.new("gridstep_region *", [origin, size]))
    return params


def film_stops(handle: Handle, steps: int, every: int, look: Look, meter: Meter) -> Iterator[None]:
    """Runs, and yields for each frame."""
    repeats = _frames_per_stop(steps, look)
    return (None for _ in frames(handle, steps, every, meter) for _ in range(repeats))


def write_film(
    handle: Handle, path: StrPath, params: Struct, fps: int, stops: Iterable[object]
) -> None:
    """Adds a frame at each of the stops."""
    name = c_string("path", path)
    with Owned(handle.context, "film") as film:
        film.create(lib.gridstep_film_create, handle.pointer, name, params.pointer, fps)
        try:
            for _ in stops:
                handle.context.locked(lambda: film.call("add", handle.pointer))
        finally:
            film.call("finish")  # so that Ctrl-C keeps the frames so far


def _shown_axes(handle: Handle, look: Look) -> list[Axis]:
    axes = handle.axes()
    if len(axes) == 3:
        across = "xyz".find(str(look.get("slice") or "z").strip().lower()[0])
        del axes[across]
    return axes


def _size_for(axes: list[Axis]) -> tuple[int, int]:
    """A whole number of pixels for each cell, if they fit."""
    width, height = [max(axis.size, 1) for axis in axes] + [1] * (2 - len(axes))
    longest = max(width, height)
    if longest <= _SIDE:
        zoom = min(_SIDE // longest, 32)
        return width * zoom, height * zoom
    return max(width * _SIDE // longest, 1), max(height * _SIDE // longest, 1)


def render(
    handle: Handle, size: Sequence[int] | None, look: Look, view: list[Axis] | None = None
) -> Array:
    """`view` is what to show of an unbounded grid, in place of the live cells' box."""
    params = _params("gridstep_render_params", look)
    if _is_volume(look):
        size = look.get("pixels") if size is None else size
        size = (_SIDE, _SIDE) if size is None else size
        params.set(off_grid=_BACKGROUND)
    axes = view or _shown_axes(handle, look)
    width, height = _size_for(axes) if size is None else _sides("size", size)
    params.set(size=[width, height])
    # Fitting would leave a margin where a side was rounded down.
    if size is None and (view or all(axis.is_bounded for axis in axes)):
        scale = max(width, height) / max(1, *(axis.size for axis in axes))
        params.set(origin=[axis.origin for axis in axes], scale=scale)
    pixels = np.empty((height, width, 4), np.uint8)
    handle.call("render", params.pointer, ffi.from_buffer(pixels), pixels.nbytes, ffi.NULL)
    if len(axes) == 1 and size is None:
        return np.repeat(pixels[height // 2 : height // 2 + 1], _STRIP_HEIGHT, axis=0)
    return pixels


def _image(pixels: Array) -> "Image":
    from PIL import Image  # here, since it is slow to load

    return Image.fromarray(pixels).convert("RGB")


def png(handle: Handle) -> bytes:
    file = io.BytesIO()
    _image(render(handle, None, {})).save(file, "PNG")
    return file.getvalue()


@dataclass(frozen=True, repr=False)
class Film:
    """A short film that plays in a notebook. `gif` is its bytes."""

    gif: bytes

    def save(self, path: StrPath) -> None:
        """Writes the GIF."""
        Path(path).write_bytes(self.gif)

    def __repr__(self) -> str:
        return f"<gridstep.Film of {len(self.gif)} bytes>"

    def _repr_html_(self) -> str:
        return f'<img alt="film" src="data:image/gif;base64,{base64.b64encode(self.gif).decode()}">'


def union(boxes: list[list[Axis]]) -> list[Axis]:
    """The box round all of them. An empty one has no place."""
    result = []
    for along in zip(*([box for box in boxes if all(a.size for a in box)] or boxes), strict=True):
        first = min(axis.origin for axis in along)
        end = max(axis.origin + axis.size for axis in along)
        result.append(Axis(first, end - first, along[0].is_bounded))
    return result


def _turned(look: Look, frame: int) -> Look:
    if not (orbit := look.get("orbit")):
        return look
    azimuth = real("azimuth", look.get("azimuth") or 0)
    return {**look, "azimuth": azimuth + frame * real("orbit", orbit)}


def play(handle: Handle, steps: int, every: int, fps: int, look: Look, meter: Meter) -> Film:
    """All frames share one view and one range of colours, which a copy runs ahead to find."""
    if _frames_per_stop(steps, look) > MAX_PLAYED_FRAMES:
        raise InputError("play() takes up to 1000 frames; raise orbit=, or use save_film()")
    view = None
    is_unbounded = not all(axis.is_bounded for axis in handle.axes())
    if is_unbounded or not (handle.is_rule or look.get("range") is not None):
        with handle.clone(handle.context, None) as copy:
            stops = frames(copy, steps, every, Meter(False, None))
            if is_unbounded:
                view = union([copy.axes() for _ in stops])
            else:
                stats = [copy.stats(look.get("field")) for _ in stops]
                low, high = min(each.min for each in stats), max(each.max for each in stats)
                look = {**look, "range": (low, high) if low < high else None}
    first, *rest = [
        _image(render(handle, None, _turned(look, frame), view))
        for frame, _ in enumerate(film_stops(handle, steps, every, look, meter))
    ]
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=1000 / fps, loop=0)
    return Film(file.getvalue())
