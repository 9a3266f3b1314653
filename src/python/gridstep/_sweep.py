"""Many runs in shared launches, with the results as an xarray dataset."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from . import _datasets
from ._arrays import Array
from ._chunks import Chunks
from ._context import Context
from ._errors import InputError, NotConvergedError, NotFiniteError
from ._handle import Handle
from ._library import lib, whole
from ._options import Inputs, Options, Source, by_name
from ._stepping import Meter, Progress

if TYPE_CHECKING:
    import xarray
    from typing_extensions import Unpack

_OPTIONS = ("seed", "soup", "rule", "size", "boundary")
_MAX_MEMBERS = 10**8
_MAX_DEFAULT_BYTES = 2**30


def _member_options(options: Options, values: Mapping[str, Any]) -> Options:
    own: dict[str, Any] = dict(options)
    for name, value in values.items():
        if name in _OPTIONS:
            own[name] = value
            continue
        group = "init" if name.startswith("init.") else "params"
        key = name.removeprefix("init." if group == "init" else "set.")
        own[group] = {**by_name(group, own.get(group)), key: value}
    return cast(Options, own)


def _varied(vary: Any) -> dict[str, list[Any]]:
    varied = {}
    for name, values in by_name("vary", vary).items():
        is_list = isinstance(values, Iterable) and not isinstance(values, str | bytes)
        varied[name] = list(itertools.islice(values, _MAX_MEMBERS + 1)) if is_list else []
        if not varied[name]:
            raise InputError(f"vary[{name!r}] must be a list of values, not {values!r}")
    if (count := math.prod(map(len, varied.values()))) > _MAX_MEMBERS:
        raise InputError(f"vary gives {count} members, but a sweep has at most 10^8")
    return varied


def _coordinate(name: str, values: list[Any]) -> list[Any]:
    if name.startswith("init."):
        return [i if np.ndim(value) else str(value) for i, value in enumerate(values)]
    if any(np.ndim(value) for value in values):
        return [("x" if name == "size" else ",").join(map(str, np.ravel(v))) for v in values]
    return values


class _Results:
    """Gathers what the members end with, in any order."""

    def __init__(self, varied: dict[str, list[Any]], fields: _datasets.Names) -> None:
        self.varied, self.fields = varied, fields
        self.count = math.prod(map(len, varied.values()))
        self.columns: dict[str, list[Any]] = {}
        self.arrays: dict[str, tuple[tuple[str, ...], Array]] = {}
        self.traces: dict[str, list[Array]] = {}
        self.coords: dict[str, Any] = {}
        self.attrs: dict[str, Any] = {}

    def prepare(self, first: Handle) -> None:
        """Finds room for the arrays before any step is spent."""
        self.attrs = {k: v for k, v in _datasets.attributes(first).items() if k not in self.varied}
        names = _datasets.choose_arrays(first, self.fields, lib.GRIDSTEP_FIELD)
        axes = first.axes()
        has_one_grid = "size" not in self.varied and all(axis.is_bounded for axis in axes)
        cell_bytes = sum(first.array(name).dtype.itemsize for name in names)
        size = self.count * cell_bytes * math.prod(axis.size for axis in axes)
        if not names or (self.fields is None and not (has_one_grid and size <= _MAX_DEFAULT_BYTES)):
            return
        if not has_one_grid:
            raise InputError("fields= needs members of one bounded size")
        self.coords = _datasets.grid_coords(first, axes)
        for name in names:
            variable = first.array(name)
            shape = (self.count, *(axes[axis].size for axis in variable.axes))
            room = _datasets.allocate(shape, variable.dtype)
            self.arrays[name] = (_datasets.dims_of(first, name), room)

    def add(self, index: int, member: Handle) -> None:
        names = _datasets.stats_columns(member)
        report = member.report()
        outcome = {"step": report.step, "hash": "", "status": "ok", "error": ""}
        outcome.update(_datasets.cycle_of(report))
        try:
            outcome["hash"] = member.hash() or ""
            row = _datasets.stats_row(member)
        except (NotFiniteError, NotConvergedError) as error:
            status = "blown-up" if isinstance(error, NotFiniteError) else "unconverged"
            outcome.update(status=status, error=str(error))
            row = [math.nan] * len(names)
        for name, value in zip(names, row, strict=True):
            is_taken = name in outcome or name in self.varied
            outcome[f"scalar.{name}" if is_taken else name] = value
        for name, value in outcome.items():
            self._column(self.columns, name)[index] = value
        for name, (_, room) in self.arrays.items():
            values = member.read(name)
            if values.shape != room.shape[1:]:
                raise InputError("the members' sizes differ; pass fields=[] to leave them out")
            room[index] = values
        for probe in member.probes():
            self._column(self.traces, probe)[index] = member.trace(probe)[1]

    def _column(self, columns: dict[str, list[Any]], name: str) -> list[Any]:
        if name not in columns:
            columns[name] = [None] * self.count
        return columns[name]

    def dataset(self) -> "xarray.Dataset":
        stacks = {name: ((), np.array(values)) for name, values in self.columns.items()}
        arrays = {**stacks, **self.arrays}
        for probe, traces in self.traces.items():
            # A member that stopped early has fewer rows.
            shape = (self.count, *np.max([trace.shape for trace in traces], axis=0))
            room = np.full(shape, np.nan, traces[0].dtype)
            for place, trace in zip(room, traces, strict=True):
                place[: trace.shape[0], : trace.shape[1]] = trace
            arrays[probe] = (("sample", f"{probe}_point"), room)
        sides = tuple(map(len, self.varied.values()))
        data = {
            name: ((*self.varied, *dims), values.reshape(sides + values.shape[1:]))
            for name, (dims, values) in arrays.items()
        }
        coords = {name: _coordinate(name, values) for name, values in self.varied.items()}
        return _datasets.make_dataset(data, {**coords, **self.coords}, self.attrs)


def sweep(
    source: Source = None,
    *,
    vary: Mapping[str, Iterable[Any]],
    steps: int | None = None,
    fields: _datasets.Names = None,
    progress: Progress = False,
    **options: "Unpack[Options]",
) -> "xarray.Dataset":
    """Runs every combination of some values, each with the bits that it would give alone.

    Args:
        source: As for Simulation, whose keywords it also takes.
        vary: Lists of values by name: a parameter, `seed`, `soup`, `rule`, `size`, `boundary` or
            `init.NAME`. `set.NAME` is always a parameter.
        steps: How many each member takes. With a stop condition it may be left out.
        fields: The arrays to return. By default it is the fields or the cells, if the members
            have one bounded size and those take at most 1 GiB in all.
        progress: As for Simulation.run. It counts the steps of all members.

    Returns:
        A dataset with a dimension for each varied name. Beside the arrays and the traces it has
        `step`, `hash`, the scalars, and `population` or each field's `NAME_min`, `NAME_max` and
        `NAME_mean`. A member that fails does not stop the others: its `status` is "blown-up" or
        "unconverged" in place of "ok", and `error` says where. With until_stable there are `period`
        and `start` too, which are 0 and -1 for a member that has not repeated.
    """
    _datasets.require_xarray()
    varied = _varied(vary)
    results = _Results(varied, fields)
    total = None if steps is None else whole("steps", steps) * results.count
    context = Context.of(options.get("device"))
    with Inputs(source) as inputs, Meter(progress, total) as meter:
        members = (
            inputs.params(_member_options(options, dict(zip(varied, values, strict=True))))
            for values in itertools.product(*varied.values())
        )
        with Chunks(context, members, inputs, options.get("strategy")) as chunks:
            chunks.run(steps, meter, results.prepare, results.add)
    return results.dataset()
