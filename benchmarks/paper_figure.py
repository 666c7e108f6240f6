"""Draws figure 4 of Grimes, Rashid and Rao (2006) from a run of `--method paper`.

`python benchmarks/paper_figure.py RUN FILE.png`. `imitate reach` draws their figures 2 and 3.
"""

import argparse
import io
from contextlib import closing

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from imitation_ros.report.frames import Frames
from imitation_ros.report.stage import Stage
from imitation_ros.runs.folder import RunFolder

KINDS = {
    "reference": ("copy", "black"),
    "babbling": ("random", "tab:red"),
    "planned": ("inferred", "tab:blue"),
}
MOMENTS = (0.15, 0.3, 0.4, 0.5, 0.65, 0.85)  # of the motion
PANEL_PIXELS, HEADING = 200, 0.16  # a panel's height, and the share of it that its heading takes


def draw_strip(axes: Axes, stage: Stage) -> None:
    """A row of frames each for the teacher, the copy and the best trial."""
    seconds = np.multiply(MOMENTS, float(stage.rows[0]["duration_s"]))
    names = ["teacher", *(f"trial {n}\n({KINDS[stage.rows[n - 1]['kind']][0]})" for n in stage.cast)]
    with closing(Frames(stage.beside_teacher(stage.cast), PANEL_PIXELS)) as frames:
        pictures = [np.asarray(frames.at(tick)) for tick in np.searchsorted(stage.clock, seconds)]
    columns = [np.vstack(np.hsplit(each[round(HEADING * PANEL_PIXELS) :], len(names))) for each in pictures]
    axes.imshow(strip := np.hstack(columns))
    height, width = strip.shape[:2]
    axes.set_xticks((np.arange(len(seconds)) + 0.5) * width / len(seconds), [f"{s:.1f} s" for s in seconds])
    axes.set_yticks((np.arange(len(names)) + 0.5) * height / len(names), names)


def draw_durations(axes: Axes, rows: list[dict[str, str]]) -> None:
    """How long each trial stayed balanced."""
    for kind, (label, colour) in KINDS.items():
        own = [(int(row["trial"]), float(row["balanced_s"])) for row in rows if row["kind"] == kind]
        axes.plot(*np.reshape(own, (-1, 2)).T, "o-", color=colour, label=label, markersize=4)
    axes.axhline(whole_s := float(rows[0]["duration_s"]), color="0.6", linestyle="--", label="whole motion")
    axes.set(xlabel="trial", ylabel="balanced duration (s)", ylim=(0, 1.3 * whole_s))
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.legend(ncols=2, loc="upper center", frameon=False)


def main() -> None:
    """Write the picture."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("file")
    args = parser.parse_args()
    stage, figure = Stage(RunFolder(args.run)), Figure(figsize=(12, 4), layout="constrained")
    strip, durations = figure.subplots(1, 2, width_ratios=(2, 1))
    draw_strip(strip, stage)
    draw_durations(durations, stage.rows)
    figure.savefig(drawn := io.BytesIO(), format="png")
    Image.open(drawn).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(args.file, optimize=True)


if __name__ == "__main__":
    main()
