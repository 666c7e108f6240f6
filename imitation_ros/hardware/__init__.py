"""The links to physical robots, each a device of the control loop. Imports no ROS."""
