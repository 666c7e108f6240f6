"""A bus of Dynamixel X-series servos with an inertial board on it, such as the ROBOTIS OP3 has.

Each cycle reads the inertial unit, and every servo's position, velocity and current. On an OP3 the answers
take 3.3 ms of the 8 ms cycle. On a slower bus, as at 1 Mbaud, only positions are read. A torque is worked out
from the motor's current, so it includes the gears' friction. A bus with a model whose ratio we do not know
reports no torques.

After the reset button has cut the servos' power, that stays off until the operator arms or resets the robot.
A servo with a hardware error goes limp if its Shutdown register names that error, and the button clears it.

ROBOTIS's software sets the Shutdown register of an OP3's arms to 56, which leaves overheating out. We switch
such a servo off when it is too hot, so its arm drops. Nothing watches it between commands. A Shutdown of 60,
set with DYNAMIXEL Wizard, lasts until `op3_manager` next starts.
"""
