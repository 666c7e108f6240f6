# Fujitsu HOAP-2. Lengths are metres, angles degrees.
# imitation_ros/robot/sections.py explains each key.
format: 1
name: hoap2
urdf: ../../urdf/hoap2.urdf

# The joints that imitate each part of the human. The head and the hands are in no segment.
segments:
  left_leg: [lleg_joint_1, lleg_joint_2, lleg_joint_3, lleg_joint_4, lleg_joint_5, lleg_joint_6]
  right_leg: [rleg_joint_1, rleg_joint_2, rleg_joint_3, rleg_joint_4, rleg_joint_5, rleg_joint_6]
  torso: [body_joint_1]
  left_arm: [larm_joint_1, larm_joint_2, larm_joint_3, larm_joint_4]
  right_arm: [rarm_joint_1, rarm_joint_2, rarm_joint_3, rarm_joint_4]

# The joint or link whose origin stands for each of the human's joint centres.
points:
  left: {hip: lleg_joint_3, knee: lleg_joint_4, ankle: lleg_joint_5,
         shoulder: larm_joint_1, elbow: larm_joint_4, wrist: larm_joint_5}
  right: {hip: rleg_joint_3, knee: rleg_joint_4, ankle: rleg_joint_5,
          shoulder: rarm_joint_1, elbow: rarm_joint_4, wrist: rarm_joint_5}

# `centre` is the middle of the tread and `pads` are (x, y), all in the foot link's frame.
feet:
  left:
    link: left_foot
    centre: [0.0112, 0.0, -0.037]
    size: [0.094, 0.062]
    pads:
      left_front_right: [0.0455, -0.0185]
      left_front_left: [0.0455, 0.0185]
      left_rear_right: [-0.0275, -0.0185]
      left_rear_left: [-0.0275, 0.0185]
  right:
    link: right_foot
    centre: [0.0112, 0.0, -0.037]
    size: [0.094, 0.062]
    pads:
      right_front_right: [0.0455, -0.0185]
      right_front_left: [0.0455, 0.0185]
      right_rear_right: [-0.0275, -0.0185]
      right_rear_left: [-0.0275, 0.0185]

# Every motion begins and ends here. Joints not named are at 0.
stance:
  lleg_joint_3: -20
  lleg_joint_4: 40
  lleg_joint_5: -22
  rleg_joint_3: -20
  rleg_joint_4: 40
  rleg_joint_5: -22
  larm_joint_1: 90
  larm_joint_2: 10
  larm_joint_3: -10
  larm_joint_4: -25
  rarm_joint_1: 90
  rarm_joint_2: -10
  rarm_joint_3: 10
  rarm_joint_4: -25

servo_lag: 0.04  # s, first order

imu:
  link: imu_link       # fixed to the root link, with the same axes
  gyro_range: 100      # degrees a second
  gyro_bandwidth: 10   # Hz
  accelerometer_range: 19.6  # m/s^2

# Encoder counts a degree, in the order of the vendor's device IDs.
motor_counts:
  rleg_joint_1: 209
  rleg_joint_2: 209
  rleg_joint_3: -209
  rleg_joint_4: 209
  rleg_joint_5: 209
  rleg_joint_6: -209
  rarm_joint_1: 209
  rarm_joint_2: 209
  rarm_joint_3: -209
  rarm_joint_4: -209
  lleg_joint_1: 209
  lleg_joint_2: 209
  lleg_joint_3: 209
  lleg_joint_4: -209
  lleg_joint_5: -209
  lleg_joint_6: -209
  larm_joint_1: -209
  larm_joint_2: 209
  larm_joint_3: -209
  larm_joint_4: 209
  body_joint_1: 209
