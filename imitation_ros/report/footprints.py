"""A trial's footprints from above, as planned and as taken, and a row for each landing."""

from typing import Any

import numpy as np

from imitation_ros.balance.support import Footprint
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.steps import first_footprints, steps_of
from imitation_ros.report.charts import svg_points, ticks
from imitation_ros.robot.feet import FEET

_MM = 1e3
_CORNERS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]) / 2
_LEAST_SOLES = 5.0  # sole lengths that the picture spans at least


def footprints(measured: Measurement) -> dict[str, Any]:
    """What the template draws, in millimetres with the robot first facing right. Empty if nothing steps."""
    if not (steps := steps_of(measured)):
        return {}
    length, width = measured.body.kinematics.robot.feet[0].size
    first = first_footprints(measured.trial.attempt.motion)
    origin = Footprint(first[0].place, (facing := first[0].heading + first[1].heading) / abs(facing))
    drawn = []

    def outline(footprint: Footprint) -> dict[str, Any]:
        corners = footprint.place + (length * _CORNERS.real + 1j * width * _CORNERS.imag) * footprint.heading
        corners = _MM * np.conj((corners - origin.place) / origin.heading)  # an SVG's y points down
        drawn.extend(corners)
        return {"points": svg_points(corners.real, corners.imag), "middle": complex(corners.mean())}

    starts = [outline(footprint) for footprint in first]
    rows = [
        {
            "foot": FEET[step.swing.foot],
            "land_s": step.swing.land_s,
            "recovery": step.swing.land_s > measured.trial.backed_out_s,
            "planned": step.planned and outline(step.planned.footprint),
            "taken": step.taken and outline(step.taken.footprint),
            "errors_mm_ms": np.round(_MM * np.array([step.error.real, step.error.imag, step.late_s])) + 0.0,
        }
        for step in steps
    ]
    corners, sole = np.array(drawn), _MM * length
    size = complex(max(np.ptp(corners.real) + sole, _LEAST_SOLES * sole), np.ptp(corners.imag) + 1.2 * sole)
    middle = complex(corners.real.max() + corners.real.min(), corners.imag.max() + corners.imag.min()) / 2
    return {
        "starts": starts,
        "steps": rows,
        "corner": middle - size / 2,
        "size": size,
        "letters": max(0.28 * sole, size.real / 50),
        "bar": ticks(0, size.real, 10)[1],
    }
