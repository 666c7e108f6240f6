"""Follow the clock of a plan while it plays, and stop it in mid-stride.

A `Plan` has the nominal commands as `angles`, and what they are meant to do as `phases`, `footsteps`,
`centres`, `dcm`, `soles`, `postures` and `corrections`.
"""

from imitation_ros.balance.reference import make_reference
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.retarget.retargeters import retarget
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.sim.simulator import Simulator

robot = load_robot("hoap2")
kinematics = Kinematics(robot)

write_example("walk.bvh", "walk")
human = load_motion("walk.bvh")
angles = retarget(robot, human.points, human.rate, "direct").angles
plan = make_reference(kinematics, human, angles, prior="balanced").plan(robot)

loop = Simulator(robot).loop
loop.reset()
loop.play(plan)
playback, step = loop.source, plan.footsteps[1]
while playback.clock.read(loop.sample.time) < step.lift_s:
    loop.turn()
loop.stop()  # it first comes to rest on both feet
while loop.moving:
    loop.turn()
print(loop.state)
