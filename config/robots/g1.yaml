# Unitree G1 with 29 joints, revision 1.0. Lengths are metres, angles degrees.
# imitation_ros/robot/sections.py explains each key.
format: 4
name: g1
urdf: ../../urdf/g1.urdf

segments:
  left_leg: [left_hip_pitch_joint, left_hip_roll_joint, left_hip_yaw_joint, left_knee_joint,
             left_ankle_pitch_joint, left_ankle_roll_joint]
  right_leg: [right_hip_pitch_joint, right_hip_roll_joint, right_hip_yaw_joint, right_knee_joint,
              right_ankle_pitch_joint, right_ankle_roll_joint]
  torso: [waist_yaw_joint, waist_roll_joint, waist_pitch_joint]
  left_arm: [left_shoulder_pitch_joint, left_shoulder_roll_joint, left_shoulder_yaw_joint, left_elbow_joint]
  right_arm: [right_shoulder_pitch_joint, right_shoulder_roll_joint, right_shoulder_yaw_joint, right_elbow_joint]

points:
  left: {hip: left_hip_centre, knee: left_knee_joint, ankle: left_ankle_pitch_joint,
         shoulder: left_shoulder_roll_joint, elbow: left_elbow_joint, wrist: left_wrist_yaw_joint}
  right: {hip: right_hip_centre, knee: right_knee_joint, ankle: right_ankle_pitch_joint,
          shoulder: right_shoulder_roll_joint, elbow: right_elbow_joint, wrist: right_wrist_yaw_joint}

# The three axes of a hip do not meet. This is the point nearest to them all.
frames:
  left_hip_centre: {link: pelvis, xyz: [0.0123, 0.1164, -0.1158]}
  right_hip_centre: {link: pelvis, xyz: [0.0123, -0.1164, -0.1158]}

# It has no foot sensors.
feet:
  left: {link: left_foot, centre: [0.035, 0, -0.035], size: [0.17, 0.06]}
  right: {link: right_foot, centre: [0.035, 0, -0.035], size: [0.17, 0.06]}

# The centre of mass is over the middle of the soles.
stance:
  left_hip_pitch_joint: -17
  left_knee_joint: 37.5
  left_ankle_pitch_joint: -20.5
  right_hip_pitch_joint: -17
  right_knee_joint: 37.5
  right_ankle_pitch_joint: -20.5
  left_shoulder_pitch_joint: 8
  left_shoulder_roll_joint: 13
  left_elbow_joint: 57
  right_shoulder_pitch_joint: 8
  right_shoulder_roll_joint: -13
  right_elbow_joint: 57

servo_lag: 0.01  # s from a command to the motors. The maker gives no figure, so the trials measure it

# The maker's usual gains are softer than these, and do not hold a stance without a controller.
# The other figures are those of its four kinds of motor, and of two together at the ankles and the waist.
motors:
  rate: 250  # Hz
  stiffness: {  # N m/rad
    default: 300,
    left_shoulder_pitch_joint: 80, right_shoulder_pitch_joint: 80,
    left_shoulder_roll_joint: 80, right_shoulder_roll_joint: 80,
    left_shoulder_yaw_joint: 60, right_shoulder_yaw_joint: 60,
    left_elbow_joint: 60, right_elbow_joint: 60,
    left_wrist_roll_joint: 20, right_wrist_roll_joint: 20,
    left_wrist_pitch_joint: 20, right_wrist_pitch_joint: 20,
    left_wrist_yaw_joint: 20, right_wrist_yaw_joint: 20}
  damping: {  # N m s/rad
    default: 5,
    left_shoulder_pitch_joint: 3, right_shoulder_pitch_joint: 3,
    left_shoulder_roll_joint: 3, right_shoulder_roll_joint: 3,
    left_shoulder_yaw_joint: 2, right_shoulder_yaw_joint: 2,
    left_elbow_joint: 2, right_elbow_joint: 2,
    left_wrist_roll_joint: 0.5, right_wrist_roll_joint: 0.5,
    left_wrist_pitch_joint: 0.5, right_wrist_pitch_joint: 0.5,
    left_wrist_yaw_joint: 0.5, right_wrist_yaw_joint: 0.5}
  rotor_inertia: {  # kg m^2
    default: 0.0036,
    left_hip_pitch_joint: 0.0102, right_hip_pitch_joint: 0.0102,
    left_hip_yaw_joint: 0.0102, right_hip_yaw_joint: 0.0102,
    waist_yaw_joint: 0.0102,
    left_hip_roll_joint: 0.0251, right_hip_roll_joint: 0.0251,
    left_knee_joint: 0.0251, right_knee_joint: 0.0251,
    left_ankle_pitch_joint: 0.0072, right_ankle_pitch_joint: 0.0072,
    left_ankle_roll_joint: 0.0072, right_ankle_roll_joint: 0.0072,
    waist_roll_joint: 0.0072,
    waist_pitch_joint: 0.0072,
    left_wrist_pitch_joint: 0.00425, right_wrist_pitch_joint: 0.00425,
    left_wrist_yaw_joint: 0.00425, right_wrist_yaw_joint: 0.00425}
  dry_friction: {  # N m
    default: 0.6,
    left_hip_pitch_joint: 1.6, right_hip_pitch_joint: 1.6,
    left_hip_yaw_joint: 1.6, right_hip_yaw_joint: 1.6,
    waist_yaw_joint: 1.6,
    left_hip_roll_joint: 2.4, right_hip_roll_joint: 2.4,
    left_knee_joint: 2.4, right_knee_joint: 2.4,
    left_ankle_pitch_joint: 1.2, right_ankle_pitch_joint: 1.2,
    left_ankle_roll_joint: 1.2, right_ankle_roll_joint: 1.2,
    waist_roll_joint: 1.2,
    waist_pitch_joint: 1.2}
  viscous_friction: {  # N m s/rad
    default: 0.06,
    left_hip_pitch_joint: 0.16, right_hip_pitch_joint: 0.16,
    left_hip_yaw_joint: 0.16, right_hip_yaw_joint: 0.16,
    waist_yaw_joint: 0.16,
    left_hip_roll_joint: 0.24, right_hip_roll_joint: 0.24,
    left_knee_joint: 0.24, right_knee_joint: 0.24,
    left_ankle_pitch_joint: 0.12, right_ankle_pitch_joint: 0.12,
    left_ankle_roll_joint: 0.12, right_ankle_roll_joint: 0.12,
    waist_roll_joint: 0.12,
    waist_pitch_joint: 0.12}
  full_torque_speed: {  # rad/s
    default: 30.9,
    left_hip_pitch_joint: 22.6, right_hip_pitch_joint: 22.6,
    left_hip_yaw_joint: 22.6, right_hip_yaw_joint: 22.6,
    waist_yaw_joint: 22.6,
    left_hip_roll_joint: 14.5, right_hip_roll_joint: 14.5,
    left_knee_joint: 14.5, right_knee_joint: 14.5,
    left_wrist_pitch_joint: 15.3, right_wrist_pitch_joint: 15.3,
    left_wrist_yaw_joint: 15.3, right_wrist_yaw_joint: 15.3}

imu: {link: imu, gyro_range: 2000, gyro_bandwidth: 60, accelerometer_range: 78.5}

# Its link. A variant with fewer joints keeps the slots of the rest.
unitree:
  slots: {
    left_hip_pitch_joint: 0, left_hip_roll_joint: 1, left_hip_yaw_joint: 2, left_knee_joint: 3,
    left_ankle_pitch_joint: 4, left_ankle_roll_joint: 5,
    right_hip_pitch_joint: 6, right_hip_roll_joint: 7, right_hip_yaw_joint: 8, right_knee_joint: 9,
    right_ankle_pitch_joint: 10, right_ankle_roll_joint: 11,
    waist_yaw_joint: 12, waist_roll_joint: 13, waist_pitch_joint: 14,
    left_shoulder_pitch_joint: 15, left_shoulder_roll_joint: 16, left_shoulder_yaw_joint: 17,
    left_elbow_joint: 18, left_wrist_roll_joint: 19, left_wrist_pitch_joint: 20, left_wrist_yaw_joint: 21,
    right_shoulder_pitch_joint: 22, right_shoulder_roll_joint: 23, right_shoulder_yaw_joint: 24,
    right_elbow_joint: 25, right_wrist_roll_joint: 26, right_wrist_pitch_joint: 27, right_wrist_yaw_joint: 28}
  motor_count: 29
  # By mode_machine. The hip pitch gear of 14.3:1 limits the effort, and that of 22.5:1 the velocity.
  # This file fits 5 and 13. Machines 4 and 10 have 23 joints, and 6, 12, 14 and 16 a locked waist.
  machines:
    4: {effort: {0: 88, 6: 88}, lacks: [13, 14, 20, 21, 27, 28]}
    5: {effort: {0: 88, 6: 88}}
    6: {effort: {0: 88, 6: 88}, lacks: [13, 14]}
    10: {velocity: {0: 22.7, 6: 22.7}, lacks: [13, 14, 20, 21, 27, 28]}
    11: {velocity: {0: 22.7, 6: 22.7}}
    12: {velocity: {0: 22.7, 6: 22.7}, lacks: [13, 14]}
    13: {effort: {0: 88, 6: 88}}  # from here on, with the newer wrist motors, which are driven as the older
    14: {effort: {0: 88, 6: 88}, lacks: [13, 14]}
    15: {velocity: {0: 22.7, 6: 22.7}}
    16: {velocity: {0: 22.7, 6: 22.7}, lacks: [13, 14]}
  hottest_casing: 85  # degrees Celsius; these three are the maker's own trips
  hottest_winding: 120
  lowest_charge: 20  # per cent
