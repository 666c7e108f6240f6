"""Let the real robot move. It goes slowly to its stance, and any waiting run goes on.

The move to the stance is not balanced, so hold the robot through it. It is ready once its joints are measured
at the stance, it has carried its weight and been level for 1.5 s, and it has stood still for one. A robot
with neither pads nor measured torques does not wait for its feet to be loaded, so set it down in that time.

`ros2 launch` has no prompt, so use this command there. If several robots run on this machine, it lists them
and asks for a --namespace. From another machine, give the robot's address as --peer.
"""

from functools import partial

from imitation_ros.nodes.bringup.operator_graph import OPERATOR_OPTIONS, call_robot
from imitation_ros.options import add_options

configure = partial(add_options, options=OPERATOR_OPTIONS)
run = partial(call_robot, "arm")
