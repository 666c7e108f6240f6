# ROBOTIS OP3. Lengths are metres, angles degrees.
# imitation_ros/robot/sections.py explains each key.
format: 1
name: op3
urdf: ../../urdf/op3.urdf

segments:
  left_leg: [l_hip_yaw, l_hip_roll, l_hip_pitch, l_knee, l_ank_pitch, l_ank_roll]
  right_leg: [r_hip_yaw, r_hip_roll, r_hip_pitch, r_knee, r_ank_pitch, r_ank_roll]
  torso: []
  left_arm: [l_sho_pitch, l_sho_roll, l_el]
  right_arm: [r_sho_pitch, r_sho_roll, r_el]

points:
  left: {hip: l_hip_pitch, knee: l_knee, ankle: l_ank_pitch, shoulder: l_sho_roll, elbow: l_el, wrist: left_hand}
  right: {hip: r_hip_pitch, knee: r_knee, ankle: r_ank_pitch, shoulder: r_sho_roll, elbow: r_el, wrist: right_hand}

# It has no foot sensors.
feet:
  left: {link: left_foot, centre: [0.024, 0.0125, -0.0305], size: [0.127, 0.08]}
  right: {link: right_foot, centre: [0.024, -0.0125, -0.0305], size: [0.127, 0.08]}

# The trunk leans forward a little, which brings its mass over the middle of the soles.
stance:
  l_hip_pitch: -23
  l_knee: 40
  l_ank_pitch: 22
  r_hip_pitch: 23
  r_knee: -40
  r_ank_pitch: -22
  l_sho_roll: 72
  r_sho_roll: -72

servo_lag: 0.048  # s: damping over stiffness

# The XM430-W350 with the stock position gain of 800, at 11.1 V.
servos:
  stiffness: 17.5       # N m/rad
  damping: 0.84         # N m s/rad, the motor's back EMF
  rotor_inertia: 0.045  # kg m^2, at the output shaft

imu: {link: imu_link, gyro_range: 2000, gyro_bandwidth: 41, accelerometer_range: 19.6}

# Its bus, as ROBOTIS's own software sets it up.
dynamixel:
  baud: 2000000
  rate: 125  # Hz
  ids: {r_sho_pitch: 1, l_sho_pitch: 2, r_sho_roll: 3, l_sho_roll: 4, r_el: 5, l_el: 6,
        r_hip_yaw: 7, l_hip_yaw: 8, r_hip_roll: 9, l_hip_roll: 10, r_hip_pitch: 11, l_hip_pitch: 12,
        r_knee: 13, l_knee: 14, r_ank_pitch: 15, l_ank_pitch: 16, r_ank_roll: 17, l_ank_roll: 18,
        head_pan: 19, head_tilt: 20}
  signs: 1     # the directions are in the URDF's axes
  model: 1020  # XM430-W350
  gains: {p: 800, i: 0, d: 0}
  lowest_volts: 10.0  # the least that the servos are rated for, and 3.3 V a cell
  hottest: 70         # degrees Celsius. Above it the robot stops, and an arm's servo is switched off
  # The second is its place in ROBOTIS's software of before July 2018.
  offsets: op3_tuning_module/data/offset.yaml op3_manager/config/offset.yaml
  board:  # the OpenCR
    id: 200
    model: 0x7400
    power_address: 24
    imu_address: 32
    axes: [-x, -y, z]
    gyro_scale: 0.0609756            # degrees a second a count: 2000 / 32800
    accelerometer_scale: 0.00059855  # m/s^2 a count: 2 g / 32768
