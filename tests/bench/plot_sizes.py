#!/usr/bin/env python3
"""Plot what measure_sizes.py found, with a panel for each work of each file. Needs Matplotlib."""

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

TITLES = {"life": "Life", "heat": "Heat, float32"}
STYLES = {
    "auto": {"color": "#1a1a1a", "linewidth": 1.8, "zorder": 3},
    "blocked": {"color": "#0072b2", "linewidth": 1},
    "global-sync": {"color": "#e69f00", "linewidth": 1},
    "queued": {"color": "#999999", "linewidth": 1},
}


def plot(axes, rows):
    for strategy, style in STYLES.items():
        ran = [row for row in rows if row.get(strategy)]
        axes.plot(
            [row["side"] for row in ran], [row[strategy] for row in ran], label=strategy, **style
        )
    odd = [row for row in rows if row["side"] % 2]
    axes.scatter(
        [row["side"] for row in odd],
        [row["auto"] for row in odd],
        14,
        "white",
        edgecolors="#1a1a1a",
        zorder=4,
        label="auto, odd side",
    )
    axes.set(xscale="log", yscale="log", xlabel="side of the torus", ylabel="cell updates a second")
    ticks = [2**power for power in range(5, 21, 3) if 2**power <= rows[-1]["side"]]
    axes.set_xticks(ticks, map(str, ticks))
    axes.set_xticks([], minor=True)
    axes.yaxis.set_major_formatter(EngFormatter())
    axes.tick_params(which="minor", labelleft=False)
    axes.grid(color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("-o", "--output", required=True)
    options = parser.parse_args()
    results = [json.loads(path.read_text()) for path in options.inputs]
    panels = [(result["device"], *item) for result in results for item in result["work"].items()]
    height = (len(panels) + 1) // 2
    figure = Figure(figsize=(10, 3.6 * height), layout="constrained")
    for place, (device, name, rows) in enumerate(panels):
        axes = figure.add_subplot(height, 2, place + 1)
        plot(axes, rows)
        axes.set_title(f"{TITLES[name]}, on {device}", loc="left", fontsize=11)
    figure.axes[0].legend(frameon=False)
    figure.savefig(options.output, dpi=100)


if __name__ == "__main__":
    main()
