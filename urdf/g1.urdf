<?xml version="1.0"?>
<!--
  Unitree G1 with 29 joints, revision 1.0, under the maker's joint names and in the order of its motors. x forward,
  y left, z up. At zero the legs are straight and the forearms point forward. Lengths, ranges, masses and inertias are
  the maker's published figures; the shapes are rough. Effort and velocity are each motor's peak driving torque and
  no-load speed. Two motors share each ankle and the waist's roll and pitch, whose linkages count as serial joints.
-->
<robot name="g1">
  <material name="shell"><color rgba="0.76 0.77 0.79 1"/></material>
  <material name="motor"><color rgba="0.16 0.16 0.18 1"/></material>
  <material name="visor"><color rgba="0.2 0.55 0.8 1"/></material>

  <link name="pelvis">
    <inertial>
      <origin xyz="0 0 -0.07603"/><mass value="3.814"/>
      <inertia ixx="10555e-6" iyy="9315e-6" izz="7918e-6" ixy="0" ixz="2.1e-6" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.075"/><geometry><box size="0.12 0.13 0.11"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0 0 -0.075"/><geometry><box size="0.12 0.13 0.11"/></geometry></collision>
    <visual><origin xyz="0 0 -0.1027" rpy="1.5708 0 0"/><geometry><cylinder radius="0.052" length="0.134"/></geometry><material name="motor"/></visual>
  </link>
  <joint name="imu_joint" type="fixed">
    <parent link="pelvis"/><child link="imu"/><origin xyz="0.04525 0 -0.08339"/>
  </joint>
  <link name="imu"/>

  <!-- left leg -->
  <joint name="left_hip_pitch_joint" type="revolute">
    <parent link="pelvis"/><child link="left_hip"/><origin xyz="0 0.064452 -0.1027"/><axis xyz="0 1 0"/>
    <limit lower="-2.5307" upper="2.8798" effort="71" velocity="35.5"/>
  </joint>
  <link name="left_hip">
    <inertial>
      <origin xyz="0.002741 0.047791 -0.02606"/><mass value="1.35"/>
      <inertia ixx="1811e-6" iyy="1419.3e-6" izz="1281.2e-6" ixy="36.8e-6" ixz="-34.4e-6" iyz="171e-6"/>
    </inertial>
    <visual><origin xyz="0 0.052 -0.03" rpy="0 1.5708 0"/><geometry><cylinder radius="0.048" length="0.085"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0 0.05 -0.022"/><geometry><box size="0.08 0.095 0.11"/></geometry></collision>
  </link>
  <joint name="left_hip_roll_joint" type="revolute">
    <parent link="left_hip"/><child link="left_upper_thigh"/><origin xyz="0 0.052 -0.030465" rpy="0 -0.1749 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.5236" upper="2.9671" effort="111" velocity="22.7"/>
  </joint>
  <link name="left_upper_thigh">
    <inertial>
      <origin xyz="0.029812 -0.001045 -0.087934"/><mass value="1.52"/>
      <inertia ixx="2377.3e-6" iyy="2412.3e-6" izz="1659.5e-6" ixy="-3.8e-6" ixz="-390.8e-6" iyz="18.4e-6"/>
    </inertial>
    <visual><origin xyz="0.058 0 -0.02"/><geometry><box size="0.03 0.08 0.11"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0.025 0 -0.09"/><geometry><cylinder radius="0.049" length="0.068"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.027 0 -0.09"/><geometry><box size="0.1 0.095 0.068"/></geometry></collision>
  </link>
  <joint name="left_hip_yaw_joint" type="revolute">
    <parent link="left_upper_thigh"/><child link="left_thigh"/><origin xyz="0.025001 0 -0.12412"/><axis xyz="0 0 1"/>
    <limit lower="-2.7576" upper="2.7576" effort="71" velocity="35.5"/>
  </joint>
  <link name="left_thigh">
    <inertial>
      <origin xyz="-0.057709 -0.010981 -0.15078"/><mass value="1.702"/>
      <inertia ixx="5777.4e-6" iyy="7612.4e-6" izz="3149e-6" ixy="-541.1e-6" ixz="-2394.8e-6" iyz="-707.2e-6"/>
    </inertial>
    <visual><origin xyz="-0.036 0 -0.085" rpy="0 0.416 0"/><geometry><cylinder radius="0.047" length="0.18"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="-0.078 0 -0.177" rpy="1.5708 0 0"/><geometry><cylinder radius="0.05" length="0.088"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="-0.042 -0.002 -0.1" rpy="0 0.416 0"/><geometry><box size="0.1 0.09 0.24"/></geometry></collision>
  </link>
  <joint name="left_knee_joint" type="revolute">
    <parent link="left_thigh"/><child link="left_shank"/><origin xyz="-0.078273 0.0021489 -0.17734" rpy="0 0.1749 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.087267" upper="2.8798" effort="111" velocity="22.7"/>
  </joint>
  <link name="left_shank">
    <inertial>
      <origin xyz="0.005457 0.003964 -0.12074"/><mass value="1.932"/>
      <inertia ixx="11329e-6" iyy="11277e-6" izz="1516.8e-6" ixy="48.2e-6" ixz="-44.9e-6" iyz="-714.6e-6"/>
    </inertial>
    <visual><origin xyz="0.005 0 -0.1"/><geometry><cylinder radius="0.042" length="0.17"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 -0.24"/><geometry><cylinder radius="0.028" length="0.12"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.008 0 -0.09"/><geometry><box size="0.095 0.072 0.2"/></geometry></collision>
    <collision><origin xyz="0.003 0 -0.235"/><geometry><box size="0.06 0.06 0.09"/></geometry></collision>
  </link>
  <joint name="left_ankle_pitch_joint" type="revolute">
    <parent link="left_shank"/><child link="left_ankle"/><origin xyz="0 -9.4445e-05 -0.30001"/><axis xyz="0 1 0"/>
    <limit lower="-0.87267" upper="0.5236" effort="49.6" velocity="40.1"/>
  </joint>
  <link name="left_ankle">
    <inertial>
      <origin xyz="-0.007269 0 0.011137"/><mass value="0.074"/>
      <inertia ixx="8.4e-6" iyy="18.9e-6" izz="12.6e-6" ixy="0" ixz="-2.9e-6" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.026"/></geometry><material name="motor"/></visual>
  </link>
  <joint name="left_ankle_roll_joint" type="revolute">
    <parent link="left_ankle"/><child link="left_foot"/><origin xyz="0 0 -0.017558"/><axis xyz="1 0 0"/>
    <limit lower="-0.2618" upper="0.2618" effort="49.6" velocity="40.1"/>
  </joint>
  <link name="left_foot">
    <inertial>
      <origin xyz="0.026505 0 -0.016425"/><mass value="0.608"/>
      <inertia ixx="223.1e-6" iyy="1616.1e-6" izz="1666.7e-6" ixy="0.2e-6" ixz="89.1e-6" iyz="-0.1e-6"/>
    </inertial>
    <visual><origin xyz="0.035 0 -0.027"/><geometry><box size="0.17 0.06 0.016"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0.035 0 -0.027"/><geometry><box size="0.17 0.06 0.016"/></geometry></collision>
    <visual><origin xyz="0.02 0 -0.009"/><geometry><box size="0.12 0.054 0.02"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0.038 0 -0.008"/><geometry><box size="0.2 0.072 0.026"/></geometry></collision>
  </link>

  <!-- right leg -->
  <joint name="right_hip_pitch_joint" type="revolute">
    <parent link="pelvis"/><child link="right_hip"/><origin xyz="0 -0.064452 -0.1027"/><axis xyz="0 1 0"/>
    <limit lower="-2.5307" upper="2.8798" effort="71" velocity="35.5"/>
  </joint>
  <link name="right_hip">
    <inertial>
      <origin xyz="0.002741 -0.047791 -0.02606"/><mass value="1.35"/>
      <inertia ixx="1811e-6" iyy="1419.3e-6" izz="1281.2e-6" ixy="-36.8e-6" ixz="-34.4e-6" iyz="-171e-6"/>
    </inertial>
    <visual><origin xyz="0 -0.052 -0.03" rpy="0 1.5708 0"/><geometry><cylinder radius="0.048" length="0.085"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0 -0.05 -0.022"/><geometry><box size="0.08 0.095 0.11"/></geometry></collision>
  </link>
  <joint name="right_hip_roll_joint" type="revolute">
    <parent link="right_hip"/><child link="right_upper_thigh"/><origin xyz="0 -0.052 -0.030465" rpy="0 -0.1749 0"/><axis xyz="1 0 0"/>
    <limit lower="-2.9671" upper="0.5236" effort="111" velocity="22.7"/>
  </joint>
  <link name="right_upper_thigh">
    <inertial>
      <origin xyz="0.029812 0.001045 -0.087934"/><mass value="1.52"/>
      <inertia ixx="2377.3e-6" iyy="2412.3e-6" izz="1659.5e-6" ixy="3.8e-6" ixz="-390.8e-6" iyz="-18.4e-6"/>
    </inertial>
    <visual><origin xyz="0.058 0 -0.02"/><geometry><box size="0.03 0.08 0.11"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0.025 0 -0.09"/><geometry><cylinder radius="0.049" length="0.068"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.027 0 -0.09"/><geometry><box size="0.1 0.095 0.068"/></geometry></collision>
  </link>
  <joint name="right_hip_yaw_joint" type="revolute">
    <parent link="right_upper_thigh"/><child link="right_thigh"/><origin xyz="0.025001 0 -0.12412"/><axis xyz="0 0 1"/>
    <limit lower="-2.7576" upper="2.7576" effort="71" velocity="35.5"/>
  </joint>
  <link name="right_thigh">
    <inertial>
      <origin xyz="-0.057709 0.010981 -0.15078"/><mass value="1.702"/>
      <inertia ixx="5777.4e-6" iyy="7612.4e-6" izz="3149e-6" ixy="541.1e-6" ixz="-2394.8e-6" iyz="707.2e-6"/>
    </inertial>
    <visual><origin xyz="-0.036 0 -0.085" rpy="0 0.416 0"/><geometry><cylinder radius="0.047" length="0.18"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="-0.078 0 -0.177" rpy="1.5708 0 0"/><geometry><cylinder radius="0.05" length="0.088"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="-0.042 0.002 -0.1" rpy="0 0.416 0"/><geometry><box size="0.1 0.09 0.24"/></geometry></collision>
  </link>
  <joint name="right_knee_joint" type="revolute">
    <parent link="right_thigh"/><child link="right_shank"/><origin xyz="-0.078273 -0.0021489 -0.17734" rpy="0 0.1749 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.087267" upper="2.8798" effort="111" velocity="22.7"/>
  </joint>
  <link name="right_shank">
    <inertial>
      <origin xyz="0.005457 -0.003964 -0.12074"/><mass value="1.932"/>
      <inertia ixx="11329e-6" iyy="11277e-6" izz="1516.8e-6" ixy="-48.2e-6" ixz="-44.9e-6" iyz="714.6e-6"/>
    </inertial>
    <visual><origin xyz="0.005 0 -0.1"/><geometry><cylinder radius="0.042" length="0.17"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 -0.24"/><geometry><cylinder radius="0.028" length="0.12"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.008 0 -0.09"/><geometry><box size="0.095 0.072 0.2"/></geometry></collision>
    <collision><origin xyz="0.003 0 -0.235"/><geometry><box size="0.06 0.06 0.09"/></geometry></collision>
  </link>
  <joint name="right_ankle_pitch_joint" type="revolute">
    <parent link="right_shank"/><child link="right_ankle"/><origin xyz="0 9.4445e-05 -0.30001"/><axis xyz="0 1 0"/>
    <limit lower="-0.87267" upper="0.5236" effort="49.6" velocity="40.1"/>
  </joint>
  <link name="right_ankle">
    <inertial>
      <origin xyz="-0.007269 0 0.011137"/><mass value="0.074"/>
      <inertia ixx="8.4e-6" iyy="18.9e-6" izz="12.6e-6" ixy="0" ixz="-2.9e-6" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.026"/></geometry><material name="motor"/></visual>
  </link>
  <joint name="right_ankle_roll_joint" type="revolute">
    <parent link="right_ankle"/><child link="right_foot"/><origin xyz="0 0 -0.017558"/><axis xyz="1 0 0"/>
    <limit lower="-0.2618" upper="0.2618" effort="49.6" velocity="40.1"/>
  </joint>
  <link name="right_foot">
    <inertial>
      <origin xyz="0.026505 0 -0.016425"/><mass value="0.608"/>
      <inertia ixx="223.1e-6" iyy="1616.1e-6" izz="1666.7e-6" ixy="-0.2e-6" ixz="89.1e-6" iyz="0.1e-6"/>
    </inertial>
    <visual><origin xyz="0.035 0 -0.027"/><geometry><box size="0.17 0.06 0.016"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0.035 0 -0.027"/><geometry><box size="0.17 0.06 0.016"/></geometry></collision>
    <visual><origin xyz="0.02 0 -0.009"/><geometry><box size="0.12 0.054 0.02"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0.038 0 -0.008"/><geometry><box size="0.2 0.072 0.026"/></geometry></collision>
  </link>

  <!-- waist, chest and head -->
  <joint name="waist_yaw_joint" type="revolute">
    <parent link="pelvis"/><child link="waist"/><origin xyz="0 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-2.618" upper="2.618" effort="71" velocity="35.5"/>
  </joint>
  <link name="waist">
    <inertial>
      <origin xyz="0.003494 0.000233 0.018034"/><mass value="0.214"/>
      <inertia ixx="106.7e-6" iyy="104.2e-6" izz="162.5e-6" ixy="2.7e-6" ixz="-7.6e-6" iyz="-0.2e-6"/>
    </inertial>
    <visual><origin xyz="0 0 0.01"/><geometry><cylinder radius="0.044" length="0.06"/></geometry><material name="motor"/></visual>
  </link>
  <joint name="waist_roll_joint" type="revolute">
    <parent link="waist"/><child link="waist_cross"/><origin xyz="-0.0039635 0 0.044"/><axis xyz="1 0 0"/>
    <limit lower="-0.52" upper="0.52" effort="49.6" velocity="40.1"/>
  </joint>
  <link name="waist_cross">
    <inertial>
      <origin xyz="0 2.3e-05 0"/><mass value="0.086"/>
      <inertia ixx="7.1e-6" iyy="6.3e-6" izz="8.2e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.04"/></geometry><material name="motor"/></visual>
  </link>
  <joint name="waist_pitch_joint" type="revolute">
    <parent link="waist_cross"/><child link="chest"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.52" upper="0.52" effort="49.6" velocity="40.1"/>
  </joint>
  <link name="chest">
    <inertial>
      <origin xyz="0.000931 0.000346 0.15079"/><mass value="6.781"/>
      <inertia ixx="59088e-6" iyy="47052e-6" izz="25652e-6" ixy="33.3e-6" ixz="-1771.5e-6" iyz="-22.4e-6"/>
    </inertial>
    <visual><origin xyz="0.004 0 0.06"/><geometry><box size="0.125 0.16 0.1"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.004 0 0.06"/><geometry><box size="0.125 0.16 0.1"/></geometry></collision>
    <visual><origin xyz="0.006 0 0.2"/><geometry><box size="0.15 0.205 0.18"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.006 0 0.2"/><geometry><box size="0.15 0.205 0.18"/></geometry></collision>
    <visual><origin xyz="0.004 0 0.31"/><geometry><cylinder radius="0.03" length="0.05"/></geometry><material name="motor"/></visual>
  </link>
  <joint name="head_joint" type="fixed">
    <parent link="chest"/><child link="head"/><origin xyz="0.009231 0.000299 0.405869"/>
  </joint>
  <link name="head">
    <inertial>
      <origin xyz="0 0 0"/><mass value="1.036"/>
      <inertia ixx="4085.1e-6" iyy="4185.2e-6" izz="1807.9e-6" ixy="-2.5e-6" ixz="-69.5e-6" iyz="-3.7e-6"/>
    </inertial>
    <visual><origin xyz="0 0 0.005"/><geometry><sphere radius="0.075"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0 0 0.005"/><geometry><sphere radius="0.075"/></geometry></collision>
    <visual><origin xyz="0.025 0 0.005"/><geometry><sphere radius="0.056"/></geometry><material name="visor"/></visual>
  </link>

  <!-- left arm -->
  <joint name="left_shoulder_pitch_joint" type="revolute">
    <parent link="chest"/><child link="left_shoulder"/><origin xyz="0.0039563 0.10022 0.24778" rpy="0.27931 5.4949e-05 -0.00019159"/><axis xyz="0 1 0"/>
    <limit lower="-3.0892" upper="2.6704" effort="24.8" velocity="40.1"/>
  </joint>
  <link name="left_shoulder">
    <inertial>
      <origin xyz="0 0.035892 -0.011628"/><mass value="0.718"/>
      <inertia ixx="429.1e-6" iyy="453e-6" izz="423e-6" ixy="-9.2e-6" ixz="6.4e-6" iyz="22.6e-6"/>
    </inertial>
    <visual><origin xyz="0 0.038 -0.012"/><geometry><sphere radius="0.042"/></geometry><material name="shell"/></visual>
  </link>
  <joint name="left_shoulder_roll_joint" type="revolute">
    <parent link="left_shoulder"/><child link="left_upper_arm"/><origin xyz="0 0.038 -0.013831" rpy="-0.27925 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-1.5882" upper="2.2515" effort="24.8" velocity="40.1"/>
  </joint>
  <link name="left_upper_arm">
    <inertial>
      <origin xyz="-0.000227 0.00727 -0.063243"/><mass value="0.643"/>
      <inertia ixx="617.7e-6" iyy="691.2e-6" izz="389.4e-6" ixy="-1e-6" ixz="8.7e-6" iyz="-5.3e-6"/>
    </inertial>
    <visual><origin xyz="0 0.006 -0.06"/><geometry><cylinder radius="0.033" length="0.086"/></geometry><material name="shell"/></visual>
  </link>
  <joint name="left_shoulder_yaw_joint" type="revolute">
    <parent link="left_upper_arm"/><child link="left_elbow"/><origin xyz="0 0.00624 -0.1032"/><axis xyz="0 0 1"/>
    <limit lower="-2.618" upper="2.618" effort="24.8" velocity="40.1"/>
  </joint>
  <link name="left_elbow">
    <inertial>
      <origin xyz="0.010773 -0.002949 -0.072009"/><mass value="0.734"/>
      <inertia ixx="998.8e-6" iyy="1060.5e-6" izz="435.4e-6" ixy="7.9e-6" ixz="141.2e-6" iyz="-28.6e-6"/>
    </inertial>
    <visual><origin xyz="0.004 0 -0.032"/><geometry><cylinder radius="0.031" length="0.06"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0.016 0 -0.0805" rpy="1.5708 0 0"/><geometry><cylinder radius="0.033" length="0.066"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0.008 -0.002 -0.045"/><geometry><box size="0.075 0.068 0.135"/></geometry></collision>
  </link>
  <joint name="left_elbow_joint" type="revolute">
    <parent link="left_elbow"/><child link="left_forearm"/><origin xyz="0.015783 0 -0.080518"/><axis xyz="0 1 0"/>
    <limit lower="-1.0472" upper="2.0944" effort="24.8" velocity="40.1"/>
  </joint>
  <link name="left_forearm">
    <inertial>
      <origin xyz="0.064956 0.004454 -0.010062"/><mass value="0.6"/>
      <inertia ixx="289.1e-6" iyy="415.2e-6" izz="419.7e-6" ixy="65.3e-6" ixz="17.2e-6" iyz="-5.6e-6"/>
    </inertial>
    <visual><origin xyz="0.058 0.002 -0.01" rpy="0 1.5708 0"/><geometry><cylinder radius="0.031" length="0.084"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.06 0.002 -0.01"/><geometry><box size="0.08 0.064 0.066"/></geometry></collision>
  </link>
  <joint name="left_wrist_roll_joint" type="revolute">
    <parent link="left_forearm"/><child link="left_cuff"/><origin xyz="0.1 0.001888 -0.01"/><axis xyz="1 0 0"/>
    <limit lower="-1.9722" upper="1.9722" effort="24.8" velocity="40.1"/>
  </joint>
  <link name="left_cuff">
    <inertial>
      <origin xyz="0.017139 0.000538 0"/><mass value="0.08545"/>
      <inertia ixx="48.2e-6" iyy="37.2e-6" izz="54.8e-6" ixy="-4.2e-6" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.016 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.028" length="0.03"/></geometry><material name="motor"/></visual>
  </link>
  <joint name="left_wrist_pitch_joint" type="revolute">
    <parent link="left_cuff"/><child link="left_wrist"/><origin xyz="0.038 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1.6144" upper="1.6144" effort="4.8" velocity="24.8"/>
  </joint>
  <link name="left_wrist">
    <inertial>
      <origin xyz="0.023 -0.001117 -0.001117"/><mass value="0.48405"/>
      <inertia ixx="165.8e-6" iyy="429.5e-6" izz="429.5e-6" ixy="-12.3e-6" ixz="12.3e-6" iyz="0.8e-6"/>
    </inertial>
    <visual><origin xyz="0.023 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.028" length="0.066"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.02 0 0"/><geometry><box size="0.11 0.057 0.057"/></geometry></collision>
  </link>
  <joint name="left_wrist_yaw_joint" type="revolute">
    <parent link="left_wrist"/><child link="left_palm"/><origin xyz="0.046 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-1.6144" upper="1.6144" effort="4.8" velocity="24.8"/>
  </joint>
  <link name="left_palm">
    <inertial>
      <origin xyz="0.022004 0.000495 0.000539"/><mass value="0.08458"/>
      <inertia ixx="49.3e-6" iyy="59.7e-6" izz="39.3e-6" ixy="-0.5e-6" ixz="4.5e-6" iyz="0.4e-6"/>
    </inertial>
    <visual><origin xyz="0.026 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.024" length="0.032"/></geometry><material name="motor"/></visual>
  </link>
  <joint name="left_hand_joint" type="fixed">
    <parent link="left_palm"/><child link="left_hand"/><origin xyz="0.0415 0.003 0"/>
  </joint>
  <link name="left_hand">
    <inertial>
      <origin xyz="0.053613 -0.002959 0.002154"/><mass value="0.17"/>
      <inertia ixx="101e-6" iyy="281.4e-6" izz="218.9e-6" ixy="36.2e-6" ixz="-0.7e-6" iyz="3.3e-6"/>
    </inertial>
    <visual><origin xyz="0.055 -0.003 0"/><geometry><box size="0.11 0.03 0.07"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0.055 -0.003 0"/><geometry><box size="0.11 0.03 0.07"/></geometry></collision>
  </link>

  <!-- right arm -->
  <joint name="right_shoulder_pitch_joint" type="revolute">
    <parent link="chest"/><child link="right_shoulder"/><origin xyz="0.0039563 -0.10022 0.24778" rpy="-0.27931 5.4949e-05 0.00019159"/><axis xyz="0 1 0"/>
    <limit lower="-3.0892" upper="2.6704" effort="24.8" velocity="40.1"/>
  </joint>
  <link name="right_shoulder">
    <inertial>
      <origin xyz="0 -0.035892 -0.011628"/><mass value="0.718"/>
      <inertia ixx="429.1e-6" iyy="453e-6" izz="423e-6" ixy="9.2e-6" ixz="6.4e-6" iyz="-22.6e-6"/>
    </inertial>
    <visual><origin xyz="0 -0.038 -0.012"/><geometry><sphere radius="0.042"/></geometry><material name="shell"/></visual>
  </link>
  <joint name="right_shoulder_roll_joint" type="revolute">
    <parent link="right_shoulder"/><child link="right_upper_arm"/><origin xyz="0 -0.038 -0.013831" rpy="0.27925 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-2.2515" upper="1.5882" effort="24.8" velocity="40.1"/>
  </joint>
  <link name="right_upper_arm">
    <inertial>
      <origin xyz="-0.000227 -0.00727 -0.063243"/><mass value="0.643"/>
      <inertia ixx="617.7e-6" iyy="691.2e-6" izz="389.4e-6" ixy="1e-6" ixz="8.7e-6" iyz="5.3e-6"/>
    </inertial>
    <visual><origin xyz="0 -0.006 -0.06"/><geometry><cylinder radius="0.033" length="0.086"/></geometry><material name="shell"/></visual>
  </link>
  <joint name="right_shoulder_yaw_joint" type="revolute">
    <parent link="right_upper_arm"/><child link="right_elbow"/><origin xyz="0 -0.00624 -0.1032"/><axis xyz="0 0 1"/>
    <limit lower="-2.618" upper="2.618" effort="24.8" velocity="40.1"/>
  </joint>
  <link name="right_elbow">
    <inertial>
      <origin xyz="0.010773 0.002949 -0.072009"/><mass value="0.734"/>
      <inertia ixx="998.8e-6" iyy="1060.5e-6" izz="435.4e-6" ixy="-7.9e-6" ixz="141.2e-6" iyz="28.6e-6"/>
    </inertial>
    <visual><origin xyz="0.004 0 -0.032"/><geometry><cylinder radius="0.031" length="0.06"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0.016 0 -0.0805" rpy="1.5708 0 0"/><geometry><cylinder radius="0.033" length="0.066"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0.008 0.002 -0.045"/><geometry><box size="0.075 0.068 0.135"/></geometry></collision>
  </link>
  <joint name="right_elbow_joint" type="revolute">
    <parent link="right_elbow"/><child link="right_forearm"/><origin xyz="0.015783 0 -0.080518"/><axis xyz="0 1 0"/>
    <limit lower="-1.0472" upper="2.0944" effort="24.8" velocity="40.1"/>
  </joint>
  <link name="right_forearm">
    <inertial>
      <origin xyz="0.064956 -0.004454 -0.010062"/><mass value="0.6"/>
      <inertia ixx="289.1e-6" iyy="415.2e-6" izz="419.7e-6" ixy="-65.3e-6" ixz="17.2e-6" iyz="5.6e-6"/>
    </inertial>
    <visual><origin xyz="0.058 -0.002 -0.01" rpy="0 1.5708 0"/><geometry><cylinder radius="0.031" length="0.084"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.06 -0.002 -0.01"/><geometry><box size="0.08 0.064 0.066"/></geometry></collision>
  </link>
  <joint name="right_wrist_roll_joint" type="revolute">
    <parent link="right_forearm"/><child link="right_cuff"/><origin xyz="0.1 -0.001888 -0.01"/><axis xyz="1 0 0"/>
    <limit lower="-1.9722" upper="1.9722" effort="24.8" velocity="40.1"/>
  </joint>
  <link name="right_cuff">
    <inertial>
      <origin xyz="0.017139 -0.000538 0"/><mass value="0.08545"/>
      <inertia ixx="48.2e-6" iyy="37.2e-6" izz="54.8e-6" ixy="4.2e-6" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.016 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.028" length="0.03"/></geometry><material name="motor"/></visual>
  </link>
  <joint name="right_wrist_pitch_joint" type="revolute">
    <parent link="right_cuff"/><child link="right_wrist"/><origin xyz="0.038 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1.6144" upper="1.6144" effort="4.8" velocity="24.8"/>
  </joint>
  <link name="right_wrist">
    <inertial>
      <origin xyz="0.023 0.001117 -0.001117"/><mass value="0.48405"/>
      <inertia ixx="165.8e-6" iyy="429.5e-6" izz="429.5e-6" ixy="12.3e-6" ixz="12.3e-6" iyz="-0.8e-6"/>
    </inertial>
    <visual><origin xyz="0.023 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.028" length="0.066"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0.02 0 0"/><geometry><box size="0.11 0.057 0.057"/></geometry></collision>
  </link>
  <joint name="right_wrist_yaw_joint" type="revolute">
    <parent link="right_wrist"/><child link="right_palm"/><origin xyz="0.046 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-1.6144" upper="1.6144" effort="4.8" velocity="24.8"/>
  </joint>
  <link name="right_palm">
    <inertial>
      <origin xyz="0.022004 -0.000495 0.000539"/><mass value="0.08458"/>
      <inertia ixx="49.3e-6" iyy="59.7e-6" izz="39.3e-6" ixy="0.5e-6" ixz="4.5e-6" iyz="-0.4e-6"/>
    </inertial>
    <visual><origin xyz="0.026 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.024" length="0.032"/></geometry><material name="motor"/></visual>
  </link>
  <joint name="right_hand_joint" type="fixed">
    <parent link="right_palm"/><child link="right_hand"/><origin xyz="0.0415 -0.003 0"/>
  </joint>
  <link name="right_hand">
    <inertial>
      <origin xyz="0.053613 0.002959 0.002154"/><mass value="0.17"/>
      <inertia ixx="101e-6" iyy="281.4e-6" izz="218.9e-6" ixy="-36.2e-6" ixz="-0.7e-6" iyz="-3.3e-6"/>
    </inertial>
    <visual><origin xyz="0.055 0.003 0"/><geometry><box size="0.11 0.03 0.07"/></geometry><material name="motor"/></visual>
    <collision><origin xyz="0.055 0.003 0"/><geometry><box size="0.11 0.03 0.07"/></geometry></collision>
  </link>
</robot>
