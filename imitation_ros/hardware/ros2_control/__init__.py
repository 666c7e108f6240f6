"""Any robot behind ros2_control's stock forward position controller and broadcasters.

The joint states must have every controlled joint in one message, with rising stamps. Their `velocity` and
`effort` are each passed on if every joint has one. The `Imu` gives the gyro and the accelerometer in the axes
of `imu.link`, and its orientation is not read. Any pads come as a `JointState`, by name, with newtons in
`effort`.

Time comes from the joint states' stamps, so a simulator may run fast or slow. A controlled joint that the
description lacks is held where it was. Arming is refused if another node publishes the commands, or several
controllers listen to them. An inactive controller shows as a joint that does not reach the stance. The
controllers' namespace must differ from ours, and from every other robot's.
"""
