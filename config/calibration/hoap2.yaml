# From counts to SI units. Copy this file for your robot, measure each entry as its comment says, and set
# `measured` to true. Give it as --calibration to both the relay and the run.
#
# The encoders lose their zero at power-off, so zero the robot in its jig first. A disarmed bridge shows the
# raw counts on the topic `diagnostics`, as `imu_counts`, `pad_counts` and `gyro_zero`.
format: 1

# These figures are the emulator's. The bridge arms a physical robot only once they are measured on it.
measured: false

# Encoder counts a degree. A joint that is not named has the `motor_counts` of the robot's description.
# Name only those that differ from its 209 or -209. Check each sign with the robot hanging.
pulse_factors: {}

# For the torso's x (forward), y (left) and z (up): the inertial board's channel, its scale, its zero.
# Those axes are as the torso has them with every joint at 0.
# Read each axis pointing up and pointing down. The mean is its zero, and half the difference is 1 g.
accelerometer:
  channels: [2, 1, 0]
  per_count: [0.0127, 0.0127, -0.0127]  # g
  zero: [512, 512, 512]
# Take the scale from the robot's calibration sheet, and find the signs by turning the torso.
# The zero need only be within 10 degrees a second.
gyro:
  channels: [3, 4, 5]
  per_count: [0.198, 0.198, 0.198]  # degrees a second
  zero: [503, 503, 503]             # a first guess: the bridge takes the zero whenever the robot is at rest

# The inertial board counts as stalled once no channel has changed for this long. 0 turns the check off.
# Use that if your board is so quiet at rest that all six channels stand still.
frozen_ms: 80

# Newtons = a + b * counts + c * counts^2. Channels 0-3 are the left foot's board, 4-7 the right foot's.
# Take each pad's curve from the calibration sheet, or fit it to three or more known weights.
pads:
  left_front_right: {channel: 0, curve: [-1.2, 0.060, 6.0e-5]}
  left_front_left: {channel: 1, curve: [-0.9, 0.055, 6.6e-5]}
  left_rear_right: {channel: 2, curve: [-1.5, 0.064, 5.5e-5]}
  left_rear_left: {channel: 3, curve: [-1.0, 0.058, 6.2e-5]}
  right_front_right: {channel: 4, curve: [-1.4, 0.066, 5.2e-5]}
  right_front_left: {channel: 5, curve: [-0.8, 0.052, 7.0e-5]}
  right_rear_right: {channel: 6, curve: [-1.1, 0.061, 5.8e-5]}
  right_rear_left: {channel: 7, curve: [-1.3, 0.057, 6.4e-5]}

# Divide a voltmeter's reading by the counts. Those are the bridge's `battery_volts` over the figure in use.
battery:
  volts_per_count: 0.03636
  lowest_volts: 20  # below which the relay stops the robot
