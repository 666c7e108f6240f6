"""From a generated clip to a judged trial, what it teaches about the robot, and the next plan."""

from imitation_ros.balance.reference import make_reference
from imitation_ros.imitation.actions import ActionSpace, unchanged
from imitation_ros.imitation.experience import Experience, LearnerSettings
from imitation_ros.imitation.measurement import Measurement
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.imitation.teacher import Teacher
from imitation_ros.imitation.trial import Trial
from imitation_ros.imitation.verdict import judge
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.retarget.retargeters import retarget
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.sim.simulator import Simulator

write_example("wave.bvh", "wave")
teacher = Teacher.of(load_motion("wave.bvh"))
human, robot = teacher.motion, load_robot("hoap2")
kinematics = Kinematics(robot)

angles = retarget(robot, human.points, human.rate).angles
reference = make_reference(kinematics, human, angles, prior="balanced")

simulator = Simulator(robot, payloads={"rarm_joint_4": 0.5})
attempt = unchanged(kinematics, reference)
readings = simulator.run(attempt.motion)
trial = Trial(attempt, readings, "fallen" if simulator.fallen else "done")
print(judge(Measurement(kinematics, trial), human))


space = ActionSpace.through(reference, human.times, teacher.latent)
experience = Experience(robot, space, LearnerSettings())
experience.add(trial)
knowledge = experience.fit()
print(f"{knowledge.extra_masses.sum():.1f} kg heavier than its model")

planner = Planner(robot, space, PlannerSettings())
attempt = planner.propose(Request("gentle", reference), knowledge, number=2)
