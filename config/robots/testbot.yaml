# A made-up humanoid that shows what a robot needs: this file and its URDF.
# imitation_ros/robot/sections.py explains each key.
format: 1
name: testbot
urdf: ../../urdf/testbot.urdf

segments:
  left_leg: [LHipYaw, LHipRoll, LHipPitch, LKnee, LAnklePitch, LAnkleRoll]
  right_leg: [RHipYaw, RHipRoll, RHipPitch, RKnee, RAnklePitch, RAnkleRoll]
  torso: []
  left_arm: [LShoulderPitch, LShoulderRoll, LArmTwist, LElbow]
  right_arm: [RShoulderPitch, RShoulderRoll, RArmTwist, RElbow]

points:
  left: {hip: LHipPitch, knee: LKnee, ankle: LAnklePitch, shoulder: LShoulderPitch, elbow: LElbow, wrist: LHand}
  right: {hip: RHipPitch, knee: RKnee, ankle: RAnklePitch, shoulder: RShoulderPitch, elbow: RElbow, wrist: RHand}

feet:
  left:
    link: LFoot
    centre: [0.025, 0.0, -0.05]
    size: [0.17, 0.1]
    pads: {LToeIn: [0.095, -0.035], LToeOut: [0.095, 0.035], LHeelIn: [-0.045, -0.035], LHeelOut: [-0.045, 0.035]}
  right:
    link: RFoot
    centre: [0.025, 0.0, -0.05]
    size: [0.17, 0.1]
    pads: {RToeOut: [0.095, -0.035], RToeIn: [0.095, 0.035], RHeelOut: [-0.045, -0.035], RHeelIn: [-0.045, 0.035]}

stance:
  LHipPitch: -15
  LKnee: 30
  LAnklePitch: -16
  RHipPitch: -15
  RKnee: 30
  RAnklePitch: -16
  LShoulderRoll: 8
  LElbow: -20
  RShoulderRoll: -8
  RElbow: -20

servo_lag: 0.03

imu: {link: Gyro, gyro_range: 250, gyro_bandwidth: 20, accelerometer_range: 39.2}
