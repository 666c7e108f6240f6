"""Say that the fallen robot is upright again. Nothing moves until `imitate arm`.

The simulator and the emulator stand their robot up.
"""

from functools import partial

from imitation_ros.commands import _operator

configure = _operator.configure
run = partial(_operator.call, "reset")
