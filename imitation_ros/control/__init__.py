"""The servo-rate loop that every robot runs under. Imports no ROS.

Every backend runs one cycle, for trials, playing, the mirror, a stop and the way to the stance:

1. Read the positions, the inertial unit, and any speeds, torques and pads.
2. Estimate where the body is and how it moves, and predict that across the delay.
3. Adjust the plan to where the feet are, move the next footstep, or step to recover.
4. Solve for accelerations and torques, on the identified robot.
5. Guard: keep each target within range and speed, and stop on a fall or a blocked joint.
6. Write a position or, to a device that takes them, also a speed, gains and a torque.

Motors are steered from the moment that the feet carry the robot. Position servos stand by themselves, so they
are steered only in a plan or a live stream that has feedback. At rest and in an open-loop plan they are
watched, and are taken over to stop the robot or to catch it. They play a table of angles as it is.
"""
