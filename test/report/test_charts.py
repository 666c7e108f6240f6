"""The axes and lines of the report's charts."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from imitation_ros.report.charts import GRID, Chart, Line, ticks


@given(st.floats(-1e3, 0), st.floats(0.01, 1e3))
def test_ticks_cover_their_range(low, high):
    found = ticks(low, high)
    assert found[0] <= low + 1e-5 and found[-1] >= high - 1e-5 and 2 <= len(found) <= 8


def test_a_long_line_keeps_its_peaks():
    values = np.zeros(20_000)
    values[[7001, 7002]] = 1, -1
    chart = Chart("", "", 20_000, [-1, 1])
    points = chart.points(Line("", "", np.arange(20_000.0), values)).split()
    assert len(points) < 550
    assert {0, GRID} < {float(point.split(",")[1]) for point in points}
