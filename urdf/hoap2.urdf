<?xml version="1.0"?>
<!--
  Fujitsu HOAP-2. x forward, y left, z up; the torso's origin is on the waist axis.
  At zero the legs are straight and both arms point forward. Efforts are peak torques.

  Fujitsu's HOAP-2 manual was not available. The sources are:
  - The HOAP-2 model in Webots (cyberbotics/webots, Hoap2.proto, modelled by P. Cominoli, EPFL), for the
    joints' names, axes and ranges, the geometry and the masses.
  - The hoap2 controller in Webots and its motion files, for the motors' order, the encoder counts and the
    stance.
  - Fujitsu Automation's HOAP-3 Instruction Manual, for the successor's torques, top speed, hip order and
    sensor layout.
  - The calibration sheets of one HOAP-3 (hoaphumanoid/hoap3_read_sensors), for the gyro's scale and
    bandwidth.

  How far to trust the figures here and in config/robots/hoap2.yaml:
  - The order, ranges and counts (209 a degree) of the 21 joints with encoders are good. Webots and the HOAP-3
    manual agree, but for one sign at the waist, which the motion files settle.
  - The link lengths and the sole of 94 by 62 mm are from Webots alone.
  - The hip's order of yaw, roll and pitch is the manual's. Webots nests yaw, pitch and roll.
  - The masses are those of Webots, rounded and made symmetric. The torso's is the least certain: a HOAP-3's
    is 1.8 to 3.3 kg, by its equipment.
  - The thigh's centre of mass and the inertias of the pelvis, the thighs and the small hip, ankle, shoulder
    and neck blocks are estimated, where Webots omits them or is implausible.
  - The peak torques (3.0 and 4.5 N m), the top speed (273 degrees a second) and the gyro's bandwidth (10 Hz)
    are the HOAP-3's, and are assumed to carry over.
  - The gyro's range (100 degrees a second) assumes a 10-bit converter. The rated range may be 60.
  - The ankle's height of 37 mm above the sole, the places of the pads and of the inertial unit, and the
    accelerometer's range are estimated.
  - The servo lag (40 ms) was chosen so that the recorded HOAP-2 walks replay in simulation. That supports the
    signs and axes, but not the dynamics: the faster walk falls if PyBullet's solver is given 70 iterations or
    more.
  - Webots turns each hand about the forearm, but the real joint is probably a grip. No link drives it.
  - The shank's collision box is 85 mm long. That of Webots has 100 mm, and does not clear the ankle.
  - The soles' friction coefficient of 0.5 is the simulator's own, for a hard sole on a smooth floor.
  - The gear ratios, the joints' friction and their backlash are unknown, and are not modelled here.
-->
<robot name="hoap2">
  <material name="shell"><color rgba="0.82 0.83 0.86 1"/></material>
  <material name="blue"><color rgba="0.16 0.33 0.66 1"/></material>
  <material name="dark"><color rgba="0.2 0.2 0.22 1"/></material>

  <link name="torso">
    <inertial>
      <origin xyz="-0.03 0 0.067"/><mass value="2.376"/>
      <inertia ixx="8602e-6" iyy="11272e-6" izz="9781e-6" ixy="0" ixz="478e-6" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.021 0 0.056"/><geometry><box size="0.1 0.134 0.135"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="-0.021 0 0.056"/><geometry><box size="0.1 0.134 0.135"/></geometry></collision>
    <visual><origin xyz="-0.099 0 0.09"/><geometry><box size="0.063 0.134 0.133"/></geometry><material name="blue"/></visual>
    <collision><origin xyz="-0.099 0 0.09"/><geometry><box size="0.063 0.134 0.133"/></geometry></collision>
    <visual><origin xyz="-0.089 0 -0.005"/><geometry><box size="0.043 0.134 0.053"/></geometry><material name="blue"/></visual>
    <collision><origin xyz="-0.089 0 -0.005"/><geometry><box size="0.043 0.134 0.053"/></geometry></collision>
  </link>
  <joint name="imu_joint" type="fixed">
    <parent link="torso"/><child link="imu_link"/><origin xyz="-0.034 0 0.05"/>
  </joint>
  <link name="imu_link"/>

  <!-- right leg -->
  <joint name="rleg_joint_1" type="revolute">
    <parent link="pelvis"/><child link="right_hip_bracket"/><origin xyz="-0.034 -0.039 -0.055"/><axis xyz="0 0 1"/>
    <limit lower="-1.58825" upper="0.54105" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="right_hip_bracket">
    <inertial>
      <origin xyz="0 0 0.034"/><mass value="0.039"/>
      <inertia ixx="40e-6" iyy="29e-6" izz="20e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.022"/><geometry><cylinder radius="0.016" length="0.022"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="rleg_joint_2" type="revolute">
    <parent link="right_hip_bracket"/><child link="right_hip"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.54105" upper="0.36652" effort="4.5" velocity="4.76"/>
  </joint>
  <link name="right_hip">
    <inertial>
      <origin xyz="0.0035 -0.0006 -0.0033"/><mass value="0.173"/>
      <inertia ixx="55e-6" iyy="55e-6" izz="55e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.017" length="0.06"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="rleg_joint_3" type="revolute">
    <parent link="right_hip"/><child link="right_thigh"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1.43117" upper="1.23918" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="right_thigh">
    <inertial>
      <origin xyz="0.006 -0.003 -0.066"/><mass value="0.439"/>
      <inertia ixx="588e-6" iyy="542e-6" izz="244e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.013 0 -0.045"/><geometry><box size="0.052 0.063 0.11"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.013 0 -0.045"/><geometry><box size="0.052 0.063 0.11"/></geometry></collision>
  </link>
  <joint name="rleg_joint_4" type="revolute">
    <parent link="right_thigh"/><child link="right_shank"/><origin xyz="0 0 -0.1"/><axis xyz="0 1 0"/>
    <limit lower="-0.01745" upper="2.26893" effort="4.5" velocity="4.76"/>
  </joint>
  <link name="right_shank">
    <inertial>
      <origin xyz="0.0117 -0.003 -0.0429"/><mass value="0.286"/>
      <inertia ixx="532e-6" iyy="529e-6" izz="112e-6" ixy="0" ixz="69e-6" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.008 0 -0.0425"/><geometry><box size="0.055 0.063 0.085"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.008 0 -0.0425"/><geometry><box size="0.055 0.063 0.085"/></geometry></collision>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.02" length="0.065"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="rleg_joint_5" type="revolute">
    <parent link="right_shank"/><child link="right_ankle"/><origin xyz="0 0 -0.1"/><axis xyz="0 1 0"/>
    <limit lower="-1.06465" upper="1.06465" effort="4.5" velocity="4.76"/>
  </joint>
  <link name="right_ankle">
    <inertial>
      <origin xyz="0.0047 -0.0008 0.0032"/><mass value="0.171"/>
      <inertia ixx="50e-6" iyy="50e-6" izz="50e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.02" length="0.056"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="rleg_joint_6" type="revolute">
    <parent link="right_ankle"/><child link="right_foot"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.43633" upper="0.43633" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="right_foot">
    <inertial>
      <origin xyz="0.0038 0 -0.0249"/><mass value="0.157"/>
      <inertia ixx="79e-6" iyy="139e-6" izz="156e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.0112 0 -0.032"/><geometry><box size="0.094 0.062 0.01"/></geometry><material name="blue"/></visual>
    <collision><origin xyz="0.0112 0 -0.032"/><geometry><box size="0.094 0.062 0.01"/></geometry></collision>
    <visual><origin xyz="0 0 -0.019"/><geometry><box size="0.05 0.04 0.016"/></geometry><material name="dark"/></visual>
  </link>

  <!-- right arm -->
  <joint name="rarm_joint_1" type="revolute">
    <parent link="torso"/><child link="right_shoulder"/><origin xyz="-0.034 -0.0995 0.09"/><axis xyz="0 1 0"/>
    <limit lower="-1.58825" upper="2.63545" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="right_shoulder">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.199"/>
      <inertia ixx="70e-6" iyy="70e-6" izz="70e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0.02 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.018" length="0.03"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="rarm_joint_2" type="revolute">
    <parent link="right_shoulder"/><child link="right_shoulder_housing"/><origin xyz="0 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-1.67552" upper="0.01745" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="right_shoulder_housing">
    <inertial>
      <origin xyz="0.0099 0 -0.0023"/><mass value="0.201"/>
      <inertia ixx="258e-6" iyy="278e-6" izz="86e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.0045 0 -0.021"/><geometry><box size="0.053 0.044 0.096"/></geometry><material name="blue"/></visual>
  </link>
  <joint name="rarm_joint_3" type="revolute">
    <parent link="right_shoulder_housing"/><child link="right_upper_arm"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-1.58825" upper="1.58825" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="right_upper_arm">
    <inertial>
      <origin xyz="0.0685 0.003 0"/><mass value="0.219"/>
      <inertia ixx="56e-6" iyy="106e-6" izz="117e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.066 0 0"/><geometry><box size="0.067 0.042 0.035"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.066 0 0"/><geometry><box size="0.067 0.042 0.035"/></geometry></collision>
  </link>
  <joint name="rarm_joint_4" type="revolute">
    <parent link="right_upper_arm"/><child link="right_forearm"/><origin xyz="0.101 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.00713" upper="0.01745" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="right_forearm">
    <inertial>
      <origin xyz="0.0462 0.0051 -0.0053"/><mass value="0.168"/>
      <inertia ixx="43e-6" iyy="105e-6" izz="120e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.05 0 -0.003"/><geometry><box size="0.06 0.042 0.03"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.05 0 -0.003"/><geometry><box size="0.06 0.042 0.03"/></geometry></collision>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.02" length="0.038"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="rarm_joint_5" type="revolute">
    <parent link="right_forearm"/><child link="right_hand"/><origin xyz="0.1 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-1.04720" upper="1.04720" effort="0.36" velocity="4.76"/>
  </joint>
  <link name="right_hand">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.047"/>
      <inertia ixx="6e-6" iyy="27e-6" izz="31e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.015 -0.01 0"/><geometry><box size="0.062 0.005 0.02"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0.015 -0.01 0"/><geometry><box size="0.062 0.005 0.02"/></geometry></collision>
  </link>

  <!-- left leg -->
  <joint name="lleg_joint_1" type="revolute">
    <parent link="pelvis"/><child link="left_hip_bracket"/><origin xyz="-0.034 0.039 -0.055"/><axis xyz="0 0 1"/>
    <limit lower="-0.54105" upper="1.58825" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="left_hip_bracket">
    <inertial>
      <origin xyz="0 0 0.034"/><mass value="0.039"/>
      <inertia ixx="40e-6" iyy="29e-6" izz="20e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.022"/><geometry><cylinder radius="0.016" length="0.022"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="lleg_joint_2" type="revolute">
    <parent link="left_hip_bracket"/><child link="left_hip"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.36652" upper="0.54105" effort="4.5" velocity="4.76"/>
  </joint>
  <link name="left_hip">
    <inertial>
      <origin xyz="0.0035 0.0006 -0.0033"/><mass value="0.173"/>
      <inertia ixx="55e-6" iyy="55e-6" izz="55e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.017" length="0.06"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="lleg_joint_3" type="revolute">
    <parent link="left_hip"/><child link="left_thigh"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1.43117" upper="1.23918" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="left_thigh">
    <inertial>
      <origin xyz="0.006 0.003 -0.066"/><mass value="0.439"/>
      <inertia ixx="588e-6" iyy="542e-6" izz="244e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.013 0 -0.045"/><geometry><box size="0.052 0.063 0.11"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.013 0 -0.045"/><geometry><box size="0.052 0.063 0.11"/></geometry></collision>
  </link>
  <joint name="lleg_joint_4" type="revolute">
    <parent link="left_thigh"/><child link="left_shank"/><origin xyz="0 0 -0.1"/><axis xyz="0 1 0"/>
    <limit lower="-0.01745" upper="2.26893" effort="4.5" velocity="4.76"/>
  </joint>
  <link name="left_shank">
    <inertial>
      <origin xyz="0.0117 0.003 -0.0429"/><mass value="0.286"/>
      <inertia ixx="532e-6" iyy="529e-6" izz="112e-6" ixy="0" ixz="69e-6" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.008 0 -0.0425"/><geometry><box size="0.055 0.063 0.085"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.008 0 -0.0425"/><geometry><box size="0.055 0.063 0.085"/></geometry></collision>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.02" length="0.065"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="lleg_joint_5" type="revolute">
    <parent link="left_shank"/><child link="left_ankle"/><origin xyz="0 0 -0.1"/><axis xyz="0 1 0"/>
    <limit lower="-1.06465" upper="1.06465" effort="4.5" velocity="4.76"/>
  </joint>
  <link name="left_ankle">
    <inertial>
      <origin xyz="0.0047 0.0008 0.0032"/><mass value="0.171"/>
      <inertia ixx="50e-6" iyy="50e-6" izz="50e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.02" length="0.056"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="lleg_joint_6" type="revolute">
    <parent link="left_ankle"/><child link="left_foot"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.43633" upper="0.43633" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="left_foot">
    <inertial>
      <origin xyz="0.0038 0 -0.0249"/><mass value="0.157"/>
      <inertia ixx="79e-6" iyy="139e-6" izz="156e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.0112 0 -0.032"/><geometry><box size="0.094 0.062 0.01"/></geometry><material name="blue"/></visual>
    <collision><origin xyz="0.0112 0 -0.032"/><geometry><box size="0.094 0.062 0.01"/></geometry></collision>
    <visual><origin xyz="0 0 -0.019"/><geometry><box size="0.05 0.04 0.016"/></geometry><material name="dark"/></visual>
  </link>

  <!-- left arm -->
  <joint name="larm_joint_1" type="revolute">
    <parent link="torso"/><child link="left_shoulder"/><origin xyz="-0.034 0.0995 0.09"/><axis xyz="0 1 0"/>
    <limit lower="-1.58825" upper="2.63545" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="left_shoulder">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.199"/>
      <inertia ixx="70e-6" iyy="70e-6" izz="70e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 -0.02 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.018" length="0.03"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="larm_joint_2" type="revolute">
    <parent link="left_shoulder"/><child link="left_shoulder_housing"/><origin xyz="0 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-0.01745" upper="1.67552" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="left_shoulder_housing">
    <inertial>
      <origin xyz="0.0099 0 -0.0023"/><mass value="0.201"/>
      <inertia ixx="258e-6" iyy="278e-6" izz="86e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.0045 0 -0.021"/><geometry><box size="0.053 0.044 0.096"/></geometry><material name="blue"/></visual>
  </link>
  <joint name="larm_joint_3" type="revolute">
    <parent link="left_shoulder_housing"/><child link="left_upper_arm"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-1.58825" upper="1.58825" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="left_upper_arm">
    <inertial>
      <origin xyz="0.0685 -0.003 0"/><mass value="0.219"/>
      <inertia ixx="56e-6" iyy="106e-6" izz="117e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.066 0 0"/><geometry><box size="0.067 0.042 0.035"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.066 0 0"/><geometry><box size="0.067 0.042 0.035"/></geometry></collision>
  </link>
  <joint name="larm_joint_4" type="revolute">
    <parent link="left_upper_arm"/><child link="left_forearm"/><origin xyz="0.101 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.00713" upper="0.01745" effort="3.0" velocity="4.76"/>
  </joint>
  <link name="left_forearm">
    <inertial>
      <origin xyz="0.0462 -0.0051 -0.0053"/><mass value="0.168"/>
      <inertia ixx="43e-6" iyy="105e-6" izz="120e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.05 0 -0.003"/><geometry><box size="0.06 0.042 0.03"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.05 0 -0.003"/><geometry><box size="0.06 0.042 0.03"/></geometry></collision>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.02" length="0.038"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="larm_joint_5" type="revolute">
    <parent link="left_forearm"/><child link="left_hand"/><origin xyz="0.1 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-1.04720" upper="1.04720" effort="0.36" velocity="4.76"/>
  </joint>
  <link name="left_hand">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.047"/>
      <inertia ixx="6e-6" iyy="27e-6" izz="31e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.015 0.01 0"/><geometry><box size="0.062 0.005 0.02"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0.015 0.01 0"/><geometry><box size="0.062 0.005 0.02"/></geometry></collision>
  </link>

  <!-- waist and head -->
  <joint name="body_joint_1" type="revolute">
    <parent link="torso"/><child link="pelvis"/><origin xyz="0 0 0"/><axis xyz="0 -1 0"/>
    <limit lower="-0.01745" upper="1.57080" effort="4.5" velocity="4.76"/>
  </joint>
  <link name="pelvis">
    <inertial>
      <origin xyz="-0.026 0 0.006"/><mass value="0.498"/>
      <inertia ixx="837e-6" iyy="148e-6" izz="802e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.034 0 0"/><geometry><box size="0.037 0.134 0.047"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="-0.034 0 0"/><geometry><box size="0.037 0.134 0.047"/></geometry></collision>
  </link>
  <joint name="head_joint_1" type="revolute">
    <parent link="torso"/><child link="neck"/><origin xyz="-0.034 0 0.09"/><axis xyz="0 0 1"/>
    <limit lower="-1.04720" upper="1.04720" effort="1.12" velocity="4.76"/>
  </joint>
  <link name="neck">
    <inertial>
      <origin xyz="0 0 0.063"/><mass value="0.021"/>
      <inertia ixx="7e-6" iyy="7e-6" izz="2e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.042"/><geometry><cylinder radius="0.012" length="0.024"/></geometry><material name="dark"/></visual>
  </link>
  <joint name="head_joint_2" type="revolute">
    <parent link="neck"/><child link="head"/><origin xyz="0.008 0 0.081"/><axis xyz="0 1 0"/>
    <limit lower="-0.26180" upper="1.04720" effort="1.12" velocity="4.76"/>
  </joint>
  <link name="head">
    <inertial>
      <origin xyz="0.0005 0 0.004"/><mass value="0.067"/>
      <inertia ixx="47e-6" iyy="47e-6" izz="39e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.007"/><geometry><sphere radius="0.038"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 -0.007"/><geometry><sphere radius="0.038"/></geometry></collision>
    <visual><origin xyz="0.029 0 -0.003"/><geometry><box size="0.014 0.046 0.014"/></geometry><material name="dark"/></visual>
  </link>
</robot>
