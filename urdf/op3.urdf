<?xml version="1.0"?>
<!--
  ROBOTIS OP3, under the maker's joint names. x forward, y left, z up; the trunk's origin is between the hip yaw axes.
  At zero the legs are straight and the arms point sideways. Effort and velocity are the XM430-W350's stall torque and
  no-load speed at 11.1 V.

  The sources of the figures here and in config/robots/op3.yaml are:
  - ROBOTIS's op3_description, for the joints' names and axes, the lengths, the masses and the inertias.
    ROBOTIS's manual gives the robot about 0.3 kg more.
  - ROBOTIS's kinematics, for the ranges. They are widened to take in the poses of its own motion file.
  - The XM430-W350's data sheet, for the peak torque, the top speed, the stiffness and the damping, at 11.1 V
    and the stock position gain.
  - The OP3 model of MuJoCo Menagerie, for the rotor inertia. That is not on the data sheet, and is the least
    certain figure.
-->
<robot name="op3">
  <material name="frame"><color rgba="0.74 0.76 0.79 1"/></material>
  <material name="servo"><color rgba="0.14 0.14 0.16 1"/></material>
  <material name="cover"><color rgba="0.36 0.38 0.42 1"/></material>

  <link name="trunk">
    <inertial>
      <origin xyz="-0.015 0 0.066"/><mass value="1.349"/>
      <inertia ixx="3405e-6" iyy="2969e-6" izz="3173e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.012 0 0.085"/><geometry><box size="0.1 0.116 0.09"/></geometry><material name="cover"/></visual>
    <collision><origin xyz="-0.012 0 0.085"/><geometry><box size="0.1 0.116 0.09"/></geometry></collision>
    <visual><origin xyz="-0.015 0 0.02"/><geometry><box size="0.085 0.1 0.04"/></geometry><material name="frame"/></visual>
    <collision><origin xyz="-0.015 0 0.02"/><geometry><box size="0.085 0.1 0.04"/></geometry></collision>
    <visual><origin xyz="0.041 0 0.09"/><geometry><box size="0.006 0.07 0.05"/></geometry><material name="frame"/></visual>
  </link>
  <joint name="imu_link_joint" type="fixed">
    <parent link="trunk"/><child link="imu_link"/><origin xyz="0 0 0"/>
  </joint>
  <link name="imu_link"/>

  <!-- left leg -->
  <joint name="l_hip_yaw" type="revolute">
    <parent link="trunk"/><child link="left_hip_bracket"/><origin xyz="0 0.035 0"/><axis xyz="0 0 -1"/>
    <limit lower="-1.4137" upper="1.4137" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="left_hip_bracket">
    <inertial>
      <origin xyz="-0.002 0 -0.008"/><mass value="0.012"/>
      <inertia ixx="2e-6" iyy="4e-6" izz="4e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.004"/><geometry><box size="0.056 0.026 0.008"/></geometry><material name="frame"/></visual>
  </link>
  <joint name="l_hip_roll" type="revolute">
    <parent link="left_hip_bracket"/><child link="left_hip"/><origin xyz="-0.024 0 -0.0285"/><axis xyz="-1 0 0"/>
    <limit lower="-0.9425" upper="0.9425" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="left_hip">
    <inertial>
      <origin xyz="0.004 0 -0.012"/><mass value="0.179"/>
      <inertia ixx="47e-6" iyy="125e-6" izz="109e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.004 0 -0.012"/><geometry><box size="0.07 0.034 0.047"/></geometry><material name="servo"/></visual>
  </link>
  <joint name="l_hip_pitch" type="revolute">
    <parent link="left_hip"/><child link="left_thigh"/><origin xyz="0.0241 0.019 0"/><axis xyz="0 1 0"/>
    <limit lower="-1.9373" upper="1.2566" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="left_thigh">
    <inertial>
      <origin xyz="0.001 -0.019 -0.084"/><mass value="0.115"/>
      <inertia ixx="105e-6" iyy="96e-6" izz="25e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 -0.019 -0.065"/><geometry><box size="0.034 0.046 0.07"/></geometry><material name="frame"/></visual>
    <collision><origin xyz="0 -0.019 -0.065"/><geometry><box size="0.034 0.046 0.07"/></geometry></collision>
    <visual><origin xyz="0 -0.019 -0.099"/><geometry><box size="0.029 0.036 0.047"/></geometry><material name="servo"/></visual>
  </link>
  <joint name="l_knee" type="revolute">
    <parent link="left_thigh"/><child link="left_shank"/><origin xyz="0 0 -0.11015"/><axis xyz="0 1 0"/>
    <limit lower="-0.3142" upper="2.4784" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="left_shank">
    <inertial>
      <origin xyz="0 -0.0215 -0.055"/><mass value="0.04"/>
      <inertia ixx="37e-6" iyy="28e-6" izz="15e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 -0.019 -0.045"/><geometry><box size="0.032 0.048 0.08"/></geometry><material name="frame"/></visual>
    <collision><origin xyz="0 -0.019 -0.045"/><geometry><box size="0.032 0.048 0.08"/></geometry></collision>
  </link>
  <joint name="l_ank_pitch" type="revolute">
    <parent link="left_shank"/><child link="left_ankle"/><origin xyz="0 0 -0.11"/><axis xyz="0 -1 0"/>
    <limit lower="-1.4137" upper="1.8151" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="left_ankle">
    <inertial>
      <origin xyz="-0.02 -0.019 0.012"/><mass value="0.179"/>
      <inertia ixx="47e-6" iyy="125e-6" izz="109e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.02 -0.019 0.012"/><geometry><box size="0.07 0.034 0.047"/></geometry><material name="servo"/></visual>
  </link>
  <joint name="l_ank_roll" type="revolute">
    <parent link="left_ankle"/><child link="left_foot"/><origin xyz="-0.0241 -0.019 0"/><axis xyz="1 0 0"/>
    <limit lower="-1.4137" upper="1.4137" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="left_foot">
    <inertial>
      <origin xyz="0.024 0.01 -0.028"/><mass value="0.069"/>
      <inertia ixx="40e-6" iyy="79e-6" izz="116e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.024 0.0125 -0.0265"/><geometry><box size="0.127 0.08 0.008"/></geometry><material name="cover"/></visual>
    <collision><origin xyz="0.024 0.0125 -0.0265"/><geometry><box size="0.127 0.08 0.008"/></geometry></collision>
    <visual><origin xyz="0.003 0 -0.017"/><geometry><box size="0.08 0.026 0.012"/></geometry><material name="frame"/></visual>
  </link>

  <!-- left arm -->
  <joint name="l_sho_pitch" type="revolute">
    <parent link="trunk"/><child link="left_shoulder"/><origin xyz="-0.001 0.06 0.111"/><axis xyz="0 1 0"/>
    <limit lower="-2.7053" upper="2.3911" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="left_shoulder">
    <inertial>
      <origin xyz="0 0.008 -0.002"/><mass value="0.012"/>
      <inertia ixx="2e-6" iyy="4e-6" izz="4e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0.012 -0.004"/><geometry><box size="0.042 0.024 0.024"/></geometry><material name="frame"/></visual>
  </link>
  <joint name="l_sho_roll" type="revolute">
    <parent link="left_shoulder"/><child link="left_upper_arm"/><origin xyz="0.019 0.0285 -0.01"/><axis xyz="-1 0 0"/>
    <limit lower="-1.8151" upper="1.5708" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="left_upper_arm">
    <inertial>
      <origin xyz="-0.018 0.045 0"/><mass value="0.178"/>
      <inertia ixx="228e-6" iyy="30e-6" izz="235e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.019 0.045 0"/><geometry><box size="0.036 0.11 0.029"/></geometry><material name="servo"/></visual>
    <collision><origin xyz="-0.019 0.045 0"/><geometry><box size="0.036 0.11 0.029"/></geometry></collision>
  </link>
  <joint name="l_el" type="revolute">
    <parent link="left_upper_arm"/><child link="left_forearm"/><origin xyz="0 0.0904 0"/><axis xyz="1 0 0"/>
    <limit lower="-2.5656" upper="1.5708" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="left_forearm">
    <inertial>
      <origin xyz="-0.019 0.07 0.004"/><mass value="0.041"/>
      <inertia ixx="62e-6" iyy="12e-6" izz="69e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.019 0.075 0"/><geometry><box size="0.04 0.12 0.016"/></geometry><material name="frame"/></visual>
    <collision><origin xyz="-0.019 0.075 0"/><geometry><box size="0.04 0.12 0.016"/></geometry></collision>
  </link>
  <joint name="left_hand_joint" type="fixed">
    <parent link="left_forearm"/><child link="left_hand"/><origin xyz="0 0.13 0"/>
  </joint>
  <link name="left_hand"/>

  <!-- right leg -->
  <joint name="r_hip_yaw" type="revolute">
    <parent link="trunk"/><child link="right_hip_bracket"/><origin xyz="0 -0.035 0"/><axis xyz="0 0 -1"/>
    <limit lower="-1.4137" upper="1.4137" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="right_hip_bracket">
    <inertial>
      <origin xyz="-0.002 0 -0.008"/><mass value="0.012"/>
      <inertia ixx="2e-6" iyy="4e-6" izz="4e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.004"/><geometry><box size="0.056 0.026 0.008"/></geometry><material name="frame"/></visual>
  </link>
  <joint name="r_hip_roll" type="revolute">
    <parent link="right_hip_bracket"/><child link="right_hip"/><origin xyz="-0.024 0 -0.0285"/><axis xyz="-1 0 0"/>
    <limit lower="-0.9425" upper="0.9425" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="right_hip">
    <inertial>
      <origin xyz="0.004 0 -0.012"/><mass value="0.179"/>
      <inertia ixx="47e-6" iyy="125e-6" izz="109e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.004 0 -0.012"/><geometry><box size="0.07 0.034 0.047"/></geometry><material name="servo"/></visual>
  </link>
  <joint name="r_hip_pitch" type="revolute">
    <parent link="right_hip"/><child link="right_thigh"/><origin xyz="0.0241 -0.019 0"/><axis xyz="0 -1 0"/>
    <limit lower="-1.2566" upper="1.9373" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="right_thigh">
    <inertial>
      <origin xyz="0.001 0.019 -0.084"/><mass value="0.115"/>
      <inertia ixx="105e-6" iyy="96e-6" izz="25e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0.019 -0.065"/><geometry><box size="0.034 0.046 0.07"/></geometry><material name="frame"/></visual>
    <collision><origin xyz="0 0.019 -0.065"/><geometry><box size="0.034 0.046 0.07"/></geometry></collision>
    <visual><origin xyz="0 0.019 -0.099"/><geometry><box size="0.029 0.036 0.047"/></geometry><material name="servo"/></visual>
  </link>
  <joint name="r_knee" type="revolute">
    <parent link="right_thigh"/><child link="right_shank"/><origin xyz="0 0 -0.11015"/><axis xyz="0 -1 0"/>
    <limit lower="-2.4784" upper="0.3142" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="right_shank">
    <inertial>
      <origin xyz="0 0.0215 -0.055"/><mass value="0.04"/>
      <inertia ixx="37e-6" iyy="28e-6" izz="15e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0.019 -0.045"/><geometry><box size="0.032 0.048 0.08"/></geometry><material name="frame"/></visual>
    <collision><origin xyz="0 0.019 -0.045"/><geometry><box size="0.032 0.048 0.08"/></geometry></collision>
  </link>
  <joint name="r_ank_pitch" type="revolute">
    <parent link="right_shank"/><child link="right_ankle"/><origin xyz="0 0 -0.11"/><axis xyz="0 1 0"/>
    <limit lower="-1.8151" upper="1.4137" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="right_ankle">
    <inertial>
      <origin xyz="-0.02 0.019 0.012"/><mass value="0.179"/>
      <inertia ixx="47e-6" iyy="125e-6" izz="109e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.02 0.019 0.012"/><geometry><box size="0.07 0.034 0.047"/></geometry><material name="servo"/></visual>
  </link>
  <joint name="r_ank_roll" type="revolute">
    <parent link="right_ankle"/><child link="right_foot"/><origin xyz="-0.0241 0.019 0"/><axis xyz="1 0 0"/>
    <limit lower="-1.4137" upper="1.4137" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="right_foot">
    <inertial>
      <origin xyz="0.024 -0.01 -0.028"/><mass value="0.069"/>
      <inertia ixx="40e-6" iyy="79e-6" izz="116e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.024 -0.0125 -0.0265"/><geometry><box size="0.127 0.08 0.008"/></geometry><material name="cover"/></visual>
    <collision><origin xyz="0.024 -0.0125 -0.0265"/><geometry><box size="0.127 0.08 0.008"/></geometry></collision>
    <visual><origin xyz="0.003 0 -0.017"/><geometry><box size="0.08 0.026 0.012"/></geometry><material name="frame"/></visual>
  </link>

  <!-- right arm -->
  <joint name="r_sho_pitch" type="revolute">
    <parent link="trunk"/><child link="right_shoulder"/><origin xyz="-0.001 -0.06 0.111"/><axis xyz="0 -1 0"/>
    <limit lower="-2.3911" upper="2.7053" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="right_shoulder">
    <inertial>
      <origin xyz="0 -0.008 -0.002"/><mass value="0.012"/>
      <inertia ixx="2e-6" iyy="4e-6" izz="4e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 -0.012 -0.004"/><geometry><box size="0.042 0.024 0.024"/></geometry><material name="frame"/></visual>
  </link>
  <joint name="r_sho_roll" type="revolute">
    <parent link="right_shoulder"/><child link="right_upper_arm"/><origin xyz="0.019 -0.0285 -0.01"/><axis xyz="-1 0 0"/>
    <limit lower="-1.5708" upper="1.8151" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="right_upper_arm">
    <inertial>
      <origin xyz="-0.018 -0.045 0"/><mass value="0.178"/>
      <inertia ixx="228e-6" iyy="30e-6" izz="235e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.019 -0.045 0"/><geometry><box size="0.036 0.11 0.029"/></geometry><material name="servo"/></visual>
    <collision><origin xyz="-0.019 -0.045 0"/><geometry><box size="0.036 0.11 0.029"/></geometry></collision>
  </link>
  <joint name="r_el" type="revolute">
    <parent link="right_upper_arm"/><child link="right_forearm"/><origin xyz="0 -0.0904 0"/><axis xyz="1 0 0"/>
    <limit lower="-1.5708" upper="2.5656" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="right_forearm">
    <inertial>
      <origin xyz="-0.019 -0.07 0.004"/><mass value="0.041"/>
      <inertia ixx="62e-6" iyy="12e-6" izz="69e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="-0.019 -0.075 0"/><geometry><box size="0.04 0.12 0.016"/></geometry><material name="frame"/></visual>
    <collision><origin xyz="-0.019 -0.075 0"/><geometry><box size="0.04 0.12 0.016"/></geometry></collision>
  </link>
  <joint name="right_hand_joint" type="fixed">
    <parent link="right_forearm"/><child link="right_hand"/><origin xyz="0 -0.13 0"/>
  </joint>
  <link name="right_hand"/>

  <!-- head -->
  <joint name="head_pan" type="revolute">
    <parent link="trunk"/><child link="neck"/><origin xyz="-0.001 0 0.1365"/><axis xyz="0 0 1"/>
    <limit lower="-1.5708" upper="1.5708" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="neck">
    <inertial>
      <origin xyz="0.002 0 0.008"/><mass value="0.012"/>
      <inertia ixx="4e-6" iyy="2e-6" izz="4e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.004 0 0.01"/><geometry><box size="0.026 0.042 0.02"/></geometry><material name="frame"/></visual>
  </link>
  <joint name="head_tilt" type="revolute">
    <parent link="neck"/><child link="head"/><origin xyz="0.01 0.019 0.0285"/><axis xyz="0 -1 0"/>
    <limit lower="-1.5708" upper="1.5708" effort="3.8" velocity="4.5"/>
  </joint>
  <link name="head">
    <inertial>
      <origin xyz="0.002 -0.019 0.028"/><mass value="0.136"/>
      <inertia ixx="106e-6" iyy="87e-6" izz="45e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 -0.019 0.033"/><geometry><box size="0.06 0.095 0.052"/></geometry><material name="cover"/></visual>
    <collision><origin xyz="0 -0.019 0.033"/><geometry><box size="0.06 0.095 0.052"/></geometry></collision>
    <visual><origin xyz="0.032 -0.019 0.04" rpy="0 1.5708 0"/><geometry><cylinder radius="0.013" length="0.008"/></geometry><material name="servo"/></visual>
  </link>
</robot>
