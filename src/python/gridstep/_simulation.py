"""The Simulation class, which hands each job to the module that does it."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from . import _datasets, _pictures, _regression
from ._arrays import Array, read_only
from ._context import Context
from ._errors import InputError
from ._handle import CELLS, Handle, Stats
from ._library import StrPath, Struct, c_string, lib, whole
from ._mappings import Numbers, Traces
from ._options import Inputs, Options, Source
from ._pictures import Film, Look
from ._regression import CheckResult
from ._stepping import Meter, Progress, advance, count_steps

if TYPE_CHECKING:
    import xarray
    from typing_extensions import Unpack

Key = str | tuple[Any, ...]


class Simulation:
    """A model's fields or a rule's cells, which stay on the device between steps.

    `sim["u"]` is a read-only copy of a field or a constant, and `sim["u"] = values` replaces it.
    `sim["u", 10:20, :5]` reads or writes a region, and moves only that. Sizes have x first, and
    arrays have x last.

    Args:
        source: A built-in example's name; the path of a model, a pattern or a snapshot; the text
            or the bytes of one; or a dict with a model's keys, in which an array may stand for any
            `file` or `init`.
        size: The sides, or one for all. A pattern without one is on the unbounded plane.
        boundary: Such as "periodic", "fixed" or "nearest": one for all axes, or one for each.
        seed: For a soup, and for a model's random().
        stop: A condition that ends a run, such as "population == 0".
        until_stable: End a rule's run at its first repeat, which `period` and `start` describe.
        params: A model's parameters and the starts of its scalars, by name.
        init: Arrays or files by name, for a model's fields, constants, tables, points and weights.
        trace: False leaves a model's probes unsampled, which saves their time and memory.
        rule: Such as "B3/S23", a name or a rule file. Replaces the pattern's.
        rules_dir: Folders of rule files.
        cells: An array of states to start from. It is the whole grid unless there is a size.
        soup, soup_size: Start with this share of live cells, in a box of this size.
        crop: Drop the live cells that lie off the grid, which are otherwise an error.
        device: "auto", "gpu", "cpu", "reference", or an index or part of a name from devices().
        strategy: How steps are launched. It never changes a result.
        memory: The most bytes that HashLife's tables may take.
    """

    __slots__ = ("__weakref__", "_handle", "_options")  # so that a misspelt property is an error

    def __init__(self, source: Source = None, **options: "Unpack[Options]") -> None:
        self._handle = Handle(Context.of(options.get("device")))
        self._options: Options = {
            "strategy": options.get("strategy"),
            "stop": options.get("stop"),
            "until_stable": options.get("until_stable", False),
            "trace": options.get("trace", True),
        }
        with Inputs(source) as inputs:
            params = inputs.params(options)
            params.set(context=self._handle.context.pointer)
            self._handle.create(lib.gridstep_sim_create, params.pointer, labels=inputs.labels)

    # Stepping

    def run(
        self, steps: int | None = None, *, until: int | None = None, progress: Progress = False
    ) -> "Simulation":
        """Takes some steps, without the GIL, and returns the simulation.

        After Ctrl-C it holds a whole step, which `step` gives, and can go on.

        Args:
            steps: How many. A stop condition ends the run sooner, and then this may be left out.
            until: The step to end at, in place of `steps`.
            progress: True for a bar, or a function of the steps done and their total. That must
                not use a simulation.
        """
        steps, total = count_steps(self._handle, steps, until)
        with Meter(progress, total) as meter:
            advance(self._handle, self._handle, steps, meter)
        return self

    def collect(
        self,
        steps: int | None = None,
        every: int = 1,
        *,
        fields: _datasets.Names = None,
        progress: Progress = False,
    ) -> "xarray.Dataset":
        """Runs, and returns the start, each `every` steps from there, and the end.

        The dataset has the arrays that `fields` names, or all, with coordinates in the model's
        units. It has the scalars or the population too, and a scalar `time` as a coordinate.
        """
        steps, total = count_steps(self._handle, steps, None)
        with Meter(progress, total) as meter:
            return _datasets.collect(self._handle, steps, whole("every", every, 1), fields, meter)

    def collect_stats(
        self, steps: int | None = None, every: int = 1, *, progress: Progress = False
    ) -> "xarray.Dataset":
        """Runs, and returns statistics of the start, each multiple of `every`, and the end.

        They are the population, or the scalars and each field's min, max and mean. The device
        computes them as it goes, so this is far quicker than `collect`.
        """
        steps, total = count_steps(self._handle, steps, None)
        with Meter(progress, total) as meter:
            return _datasets.collect_stats(self._handle, steps, whole("every", every, 1), meter)

    # Arrays

    def __getitem__(self, key: Key) -> Any:
        name, *index = key if isinstance(key, tuple) and key else (key,)
        return read_only(self._handle.read(name, tuple(index)))[()]

    def __setitem__(self, key: Key, values: ArrayLike) -> None:
        name, *index = key if isinstance(key, tuple) and key else (key,)
        self._handle.array(name)
        if self._handle.is_rule and not index:
            self._handle.replace_cells(values)
        else:
            self._handle.write(name, tuple(index), values)

    def __contains__(self, name: object) -> bool:
        return name in self.fields + self.constants

    __iter__ = None  # or Python would try sim[0], sim[1] and so on

    @property
    def cells(self) -> Array:
        """A read-only copy of a rule's grid, or on the plane of the box round its live cells.

        Assign to it to replace all the cells. `sim["cells", rows, columns]` is a region, whose
        indices on the plane are Golly's coordinates.
        """
        self._require_rule("cells")
        return read_only(self._handle.read(CELLS))

    @cells.setter
    def cells(self, values: ArrayLike) -> None:
        self._require_rule("cells")
        self._handle.replace_cells(values)

    def _require_rule(self, what: str) -> None:
        if not self._handle.is_rule:
            raise InputError(f"a model has no {what}; its fields are {', '.join(self.fields)}")

    @property
    def fields(self) -> tuple[str, ...]:
        """The names of the arrays that are stepped. A rule has the one, "cells"."""
        return tuple(self._handle.names(lib.GRIDSTEP_FIELD))

    @property
    def constants(self) -> tuple[str, ...]:
        """The names of the arrays that the steps only read."""
        return tuple(self._handle.names(lib.GRIDSTEP_CONSTANT))

    @property
    def params(self) -> Numbers:
        """A model's parameters, as a dict. A change holds for the steps to come."""
        return Numbers(self._handle, "parameter", [*self._handle.names(lib.GRIDSTEP_PARAMETER)])

    @property
    def scalars(self) -> Numbers:
        """A model's scalars, as a dict that can be changed."""
        return Numbers(self._handle, "scalar", [*self._handle.names(lib.GRIDSTEP_SCALAR)])

    @property
    def tables(self) -> Mapping[str, Array]:
        """Read-only copies of a model's tables, points and weights. `init` gives it others."""
        return MappingProxyType({k: read_only(v) for k, v in self._handle.tables().items()})

    @property
    def traces(self) -> Traces:
        """What each probe has sampled, as arrays of the shape (steps, points)."""
        return Traces(self._handle, "probe", self._handle.probes())

    # Facts

    @property
    def step(self) -> int:
        """The steps so far, including those of the file that it started from."""
        return int(self._handle.report().step)

    @property
    def stopped(self) -> bool:
        """Whether the stop condition held after the last step."""
        return bool(self._handle.report().stopped)

    @property
    def period(self) -> int | None:
        """With until_stable, the length of the cycle. None before the first repeat."""
        return int(self._handle.report().period) or None

    @property
    def start(self) -> int | None:
        """With until_stable, the first step of the cycle. None before the first repeat."""
        report = self._handle.report()
        return int(report.start) if report.period else None

    @property
    def hash(self) -> str | None:
        """The same on every device. None if HashLife holds too many cells to list."""
        return self._handle.hash()

    @property
    def population(self) -> int:
        """The number of a rule's live cells."""
        self._require_rule("population")
        return self._handle.population()

    def stats(self, field: str | None = None) -> Stats:
        """The min, max and mean of a model's first field, or another, without moving it."""
        if self._handle.is_rule:
            raise InputError("a rule has no fields, but a population")
        return self._handle.stats(field)

    @property
    def size(self) -> tuple[int, ...]:
        """The sides, with x first. On the plane they are those of the live cells' box."""
        return tuple(axis.size for axis in self._handle.axes())

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of a field, which is the size reversed."""
        return self.size[::-1]

    @property
    def origin(self) -> tuple[int, ...]:
        """The coordinates of the first cell, with x first. A rule's are Golly's."""
        return tuple(axis.origin for axis in self._handle.axes())

    @property
    def spacing(self) -> tuple[float, ...]:
        """The distance between cells along each axis, with x first, in the model's units."""
        report = self._handle.report()
        return tuple(each or 1.0 for each in report.spacing)[: report.axes]

    @property
    def rule(self) -> str | None:
        """In Golly's spelling. None for a model."""
        return self._handle.report_text("rule")

    @property
    def device(self) -> str:
        """The name of the device that steps it."""
        return self._handle.report_text("device") or ""

    # Files and pictures

    def save(
        self,
        path: StrPath,
        *,
        region: Sequence[int] | None = None,
        scale: int | None = None,
        **look: "Unpack[Look]",
    ) -> None:
        """Writes a file whole or not at all, in the format of its extension.

        A .snap holds all that it takes to go on. The others are .png, .npy, .npz, .vti and .nc,
        and for a rule .rle, .mc and .cells.

        Args:
            region: The x, y, width and height of what to write.
            scale: Pixels along a cell's side.
            field: The field or constant to write. Default: the first, or all if the format can.
            range: The values at the ends of a picture's colours.
            palette: Such as "ocean", "ember", "grey" or "balance".
            slice: The plane that a picture of a 3D model shows, such as "y=5".
            view: "volume" or "surface" shows all of a 3D model, and takes the keywords below.
            azimuth: Degrees by which the camera moves to its right, from a three-quarter view.
            elevation: Degrees by which it moves up.
            zoom: 1 fits the box.
            orbit: Degrees that it turns with each frame. A film of 0 steps is one whole turn.
            level: The value on a surface, or the one that is clear in a volume.
            opacity: A factor on a volume's.
            pixels: The width and the height of the picture.
        """
        params = _pictures.save_params(region, scale, look)
        self._handle.call("save", c_string("path", path), params.pointer)

    def render(self, size: Sequence[int] | None = None, **look: "Unpack[Look]") -> Array:
        """Draws on the device. Returns RGBA pixels for a `size` of (width, height).

        It takes the keywords of `save`, but for `region` and `scale`.
        """
        return _pictures.render(self._handle, size, look)

    def play(
        self,
        steps: int,
        every: int | None = None,
        *,
        fps: int = 25,
        progress: Progress = False,
        **look: "Unpack[Look]",
    ) -> Film:
        """Runs, and returns a short film for a notebook: by default, of about 100 frames.

        It takes the keywords of `render`. Without a `range`, or on the plane, a copy runs first
        to find the colours or the view.
        """
        steps = whole("steps", steps)
        every = max(steps // 100, 1) if every is None else whole("every", every, 1)
        if steps > every * _pictures.MAX_PLAYED_FRAMES:
            raise InputError("play() takes up to 1000 frames; raise every=, or use save_film()")
        with Meter(progress, steps) as meter:
            return _pictures.play(self._handle, steps, every, whole("fps", fps, 1, 50), look, meter)

    def save_film(
        self,
        path: StrPath,
        steps: int | None = None,
        every: int = 1,
        *,
        fps: int = 25,
        region: Sequence[int] | None = None,
        scale: int | None = None,
        progress: Progress = False,
        **look: "Unpack[Look]",
    ) -> None:
        """Runs, and has ffmpeg write a .mp4 or a .gif. It takes the keywords of `save`."""
        steps, total = count_steps(self._handle, steps, None)
        params = _pictures.save_params(region, scale, look)
        fps, every = whole("fps", fps, 1, 2**31), whole("every", every, 1)
        with Meter(progress, total) as meter:
            stops = _pictures.film_stops(self._handle, steps, every, look, meter)
            _pictures.write_film(self._handle, path, params, fps, stops)

    def _repr_png_(self) -> bytes | None:
        return None if self.closed else _pictures.png(self._handle)

    def __repr__(self) -> str:
        if self.closed:
            return "<gridstep.Simulation, closed>"
        name = self.rule or self._handle.report_text("model")
        return f"<gridstep.Simulation {name}, {'x'.join(map(str, self.size))}, step {self.step}>"

    # Recordings

    def record(
        self, path: StrPath, steps: int, *, every: int | None = None, progress: Progress = False
    ) -> None:
        """Runs, and writes a .snap with the hash of each step and a frame each `every`."""
        steps, every = whole("steps", steps), 0 if every is None else whole("every", every, 1)
        with Meter(progress, steps) as meter:
            # No other thread may step or close it while the recorder borrows it.
            self._handle.context.locked(_regression.record, self._handle, path, steps, every, meter)

    def check(
        self,
        path: StrPath,
        *,
        atol: float | None = None,
        rtol: float | None = None,
        diff: StrPath | None = None,
    ) -> CheckResult:
        """Compares a copy of this simulation, from its present step on, with a recording.

        The keywords are those of gridstep.check, which starts from the recording itself.
        """
        handle = self._handle
        changes = Struct("gridstep_sim_params")
        changes.set_strings(strategy=self._options["strategy"])

        def replay() -> CheckResult:
            params = Struct("gridstep_check_params", start=handle.pointer)
            return _regression.replay(path, handle.context, params, changes, (atol, rtol), diff)

        return handle.context.locked(replay)

    # Copying and closing

    def copy(self) -> "Simulation":
        """Another simulation that goes on from this step, on the same device."""
        copy = object.__new__(Simulation)
        copy._options = self._options
        copy._handle = self._handle.clone(self._handle.context, self._options["strategy"])
        return copy

    __copy__ = copy

    def __getstate__(self) -> tuple[bytes, Options]:
        """A pickle holds a snapshot, and goes on on the default device."""
        with tempfile.TemporaryDirectory(prefix="gridstep-") as folder:
            path = Path(folder) / "state.snap"
            self.save(path)
            return path.read_bytes(), self._options

    def __setstate__(self, state: tuple[bytes, Options]) -> None:
        Simulation.__init__(self, state[0], **state[1])

    def close(self) -> None:
        """Frees the device's memory now. `with` and the garbage collector do that too."""
        self._handle.close()

    @property
    def closed(self) -> bool:
        """Whether `close` was called."""
        return not self._handle.out[0]

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
