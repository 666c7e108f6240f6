"""Let the real robot move. It goes slowly to its stance, and any waiting run goes on.

Hold the robot if it was stopped on one leg.
"""

from functools import partial

from imitation_ros.commands import _operator

configure = _operator.configure
run = partial(_operator.call, "arm")
