"""Stop the robot now. Its servos hold their pose until it is armed again.

With no argument, it stops every robot on this machine whose run was given no --namespace.
From another machine it takes a second or two. Ctrl-C in the run's own terminal is quicker.

A robot in mid-stride first comes to rest on both feet, which takes about a second and at most 3.5. Servos
that play a table of angles, or a live stream with no feedback, hold at once, since nothing tells which foot
bears the robot. In the run's terminal, Enter stops it too, and Ctrl-C or Ctrl-Z also ends the run.
"""

from functools import partial

from imitation_ros.nodes.bringup.operator_graph import OPERATOR_OPTIONS, stop_robots
from imitation_ros.options import add_options

configure = partial(add_options, options=OPERATOR_OPTIONS)
run = stop_robots
