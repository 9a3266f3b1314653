"""Steps and times a Devito operator, for the scripts that compare gridstep with one."""

import numpy as np


class DevitoPeer:
    """Autotunes the loop blocking of an operator that advances the TimeFunction `u`."""

    name = "Devito"

    def __init__(self, operator, u):
        self.operator, self.u, self.step = operator, u, 0
        tuned = operator.arguments(time_M=1000, autotune=("aggressive", "preemptive"))
        self.blocks = {name: size for name, size in tuned.items() if name.endswith("blk0_size")}

    def advance(self, steps):
        """Return the seconds that the steps took, by Devito's own timers."""
        summary = self.operator.apply(time_m=self.step, time_M=self.step + steps - 1, **self.blocks)
        self.step += steps
        return sum(section.time for section in summary.values())

    def cells(self):
        return np.asarray(self.u.data[self.step % len(self.u.data)])
