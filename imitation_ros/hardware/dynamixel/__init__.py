"""A bus of Dynamixel X-series servos with an inertial board on it, such as the ROBOTIS OP3 has."""
