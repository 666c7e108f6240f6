"""A robot as data: its description, kinematics, motions and sensor readings."""
