"""Steps a sweep's members, as many at a time as fit on the device."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ._context import Context, Owned
from ._errors import OutOfMemoryError
from ._handle import Handle
from ._library import Struct, ffi, lib
from ._options import Inputs
from ._stepping import Meter, advance, count_steps

_MAX_CHUNK = 65535

# The last members of a chunk are carried over into the next once they are only this part of it.
_CARRIED_PART = 3
_MIN_SLICE = 64  # the steps before they are counted again


@dataclass
class _Run:
    index: int
    steps_left: int
    is_over: bool = False


class Chunks(Owned):
    """The batch that holds the present chunk."""

    def __init__(
        self, context: Context, members: Iterator[Struct], inputs: Inputs, strategy: str | None
    ) -> None:
        super().__init__(context, "batch")
        self._members, self._inputs, self._strategy = members, inputs, strategy
        self._waiting = list(itertools.islice(members, _MAX_CHUNK))
        self._runs: list[_Run] = []  # in the order of the batch
        self._started = 0

    def _handles(self, places: Iterable[int]) -> Iterator[tuple[_Run, Handle]]:
        """Each is valid until the next is asked for. They have one model, and share its names."""
        variables = None
        member = Handle(self.context)
        try:
            for place in places:
                member.out[0] = lib.gridstep_batch_member(self.pointer, place)
                member.variables = variables = variables or member.variables
                yield self._runs[place], member
        finally:
            member.out[0] = ffi.NULL

    def _fill(self, steps: int) -> None:
        """Creates the batch or adds to it, with the waiting members that fit."""
        offered = self._waiting[: _MAX_CHUNK - len(self._runs)]
        pointers = ffi.new("gridstep_sim_params *[]", [member.pointer for member in offered])
        count, labels = len(offered), self._inputs.labels
        if self._runs:
            arguments = self.pointer, pointers, count
            self.context.locked(
                self.context.call, lib.gridstep_batch_add, *arguments, labels=labels
            )
        else:
            self.close()
            params = Struct(
                "gridstep_batch_params", members=pointers, count=count, context=self.context.pointer
            )
            params.set_strings(strategy=self._strategy)
            self.create(lib.gridstep_batch_create, params.pointer, labels=labels)
        added = int(lib.gridstep_batch_count(self.pointer)) - len(self._runs)
        self._runs += [_Run(self._started + i, steps) for i in range(added)]
        self._started += added
        self._waiting[:] = self._waiting[added:] + list(itertools.islice(self._members, added))

    def _carry_over(self, steps: int) -> bool:
        """Returns False if there is no memory for that, and the chunk must run to its end."""
        try:
            self.call("remove", [run.is_over for run in self._runs])
            self._runs = [run for run in self._runs if not run.is_over]
            self._fill(steps)
        except OutOfMemoryError:
            return False
        return True

    def _collect(self, add: Callable[[int, Handle], None]) -> list[_Run]:
        """Gives `add` the members that have just ended, and returns them."""
        ended = []
        for run, member in self._handles(i for i, run in enumerate(self._runs) if not run.is_over):
            report = member.report()
            if not run.steps_left or report.stopped or report.has_failed:
                run.is_over = True
                ended.append(run)
                add(run.index, member)
        return ended

    def run(
        self,
        steps: int | None,
        meter: Meter,
        prepare: Callable[[Handle], None],
        add: Callable[[int, Handle], None],
    ) -> None:
        """`prepare` gets the first member before any step, and `add` each at its end."""
        self._fill(0)
        for _, first in self._handles([0]):
            most, _ = count_steps(first, steps, None)
            has_stop = bool(first.report().has_stop)
            prepare(first)
        for run in self._runs:
            run.steps_left = most
        may_carry, done = has_stop, 0
        while running := [run for run in self._runs if not run.is_over]:
            ahead = min(run.steps_left for run in running)
            if may_carry and self._waiting:
                ahead = min(ahead, max(_MIN_SLICE, done // 4))
            meter.weight = len(running)
            advance(self, self, ahead, meter)
            done += ahead
            for run in running:
                run.steps_left -= ahead
            ended = self._collect(add)
            if steps is not None:
                meter.done += sum(run.steps_left for run in ended)
            left = len(running) - len(ended)
            # One that has taken all its steps would go on stepping with the later ones.
            has_overrun = any(not run.steps_left for run in ended)
            has_room = bool(self._waiting) and left * _CARRIED_PART <= len(self._runs)
            if not left and self._waiting:
                self._runs, may_carry, done = [], has_stop, 0
                self._fill(most)
            elif left and may_carry and (has_overrun or has_room):
                may_carry, done = self._carry_over(most), 0
        meter.show()
