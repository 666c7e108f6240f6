<?xml version="1.0"?>
<!--
  A made-up humanoid for tests, 0.94 m tall: no such machine exists. Unlike the HOAP-2 it has no waist, head or
  hand joints, its root is at the hips, and at zero its arms hang down. x forward, y left, z up.
-->
<robot name="testbot">
  <material name="plate"><color rgba="0.85 0.55 0.2 1"/></material>

  <link name="Trunk">
    <inertial>
      <origin xyz="0 0 0.2"/><mass value="7.5"/>
      <inertia ixx="0.0813" iyy="0.0668" izz="0.0356" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.2"/><geometry><box size="0.13 0.2 0.3"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0 0 0.2"/><geometry><box size="0.13 0.2 0.3"/></geometry></collision>
    <visual><origin xyz="0 0 0.43"/><geometry><box size="0.11 0.1 0.12"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0 0 0.43"/><geometry><box size="0.11 0.1 0.12"/></geometry></collision>
  </link>
  <joint name="Gyro_mount" type="fixed"><parent link="Trunk"/><child link="Gyro"/><origin xyz="0 0 0.15"/></joint>
  <link name="Gyro"/>

  <!-- left leg -->
  <joint name="LHipYaw" type="revolute">
    <parent link="Trunk"/><child link="LHipFork"/><origin xyz="0 0.07 0"/><axis xyz="0 0 1"/>
    <limit lower="-0.611" upper="0.873" effort="20" velocity="6"/>
  </joint>
  <link name="LHipFork">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.3"/>
      <inertia ixx="0.000125" iyy="0.000125" izz="0.000125" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.05 0.05 0.05"/></geometry><material name="plate"/></visual>
  </link>
  <joint name="LHipRoll" type="revolute">
    <parent link="LHipFork"/><child link="LHipBlock"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.436" upper="0.785" effort="40" velocity="6"/>
  </joint>
  <link name="LHipBlock">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.5"/>
      <inertia ixx="0.000208" iyy="0.000208" izz="0.000208" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.05 0.05 0.05"/></geometry><material name="plate"/></visual>
  </link>
  <joint name="LHipPitch" type="revolute">
    <parent link="LHipBlock"/><child link="LThigh"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.182" upper="0.611" effort="40" velocity="6"/>
  </joint>
  <link name="LThigh">
    <inertial>
      <origin xyz="0 0 -0.105"/><mass value="1.4"/>
      <inertia ixx="0.00394" iyy="0.00394" izz="0.00114" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.105"/><geometry><box size="0.07 0.07 0.17"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0 0 -0.105"/><geometry><box size="0.07 0.07 0.17"/></geometry></collision>
  </link>
  <joint name="LKnee" type="revolute">
    <parent link="LThigh"/><child link="LShin"/><origin xyz="0 0 -0.21"/><axis xyz="0 1 0"/>
    <limit lower="0.000" upper="2.443" effort="50" velocity="6"/>
  </joint>
  <link name="LShin">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="1.0"/>
      <inertia ixx="0.00243" iyy="0.00243" izz="0.0006" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.09"/><geometry><box size="0.06 0.06 0.16"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0 0 -0.09"/><geometry><box size="0.06 0.06 0.16"/></geometry></collision>
  </link>
  <joint name="LAnklePitch" type="revolute">
    <parent link="LShin"/><child link="LAnkleBlock"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit lower="-1.047" upper="0.785" effort="40" velocity="6"/>
  </joint>
  <link name="LAnkleBlock">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.35"/>
      <inertia ixx="0.000146" iyy="0.000146" izz="0.000146" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.05 0.05 0.05"/></geometry><material name="plate"/></visual>
  </link>
  <joint name="LAnkleRoll" type="revolute">
    <parent link="LAnkleBlock"/><child link="LFoot"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.524" upper="0.524" effort="25" velocity="6"/>
  </joint>
  <link name="LFoot">
    <inertial>
      <origin xyz="0.025 0 -0.04"/><mass value="0.4"/>
      <inertia ixx="0.000347" iyy="0.000977" izz="0.0013" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.025 0 -0.04"/><geometry><box size="0.17 0.1 0.02"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0.025 0 -0.04"/><geometry><box size="0.17 0.1 0.02"/></geometry></collision>
  </link>

  <!-- left arm -->
  <joint name="LShoulderPitch" type="revolute">
    <parent link="Trunk"/><child link="LShoulderFork"/><origin xyz="0 0.15 0.31"/><axis xyz="0 1 0"/>
    <limit lower="-3.142" upper="1.047" effort="12" velocity="6"/>
  </joint>
  <link name="LShoulderFork">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.25"/>
      <inertia ixx="0.000104" iyy="0.000104" izz="0.000104" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.05 0.05 0.05"/></geometry><material name="plate"/></visual>
  </link>
  <joint name="LShoulderRoll" type="revolute">
    <parent link="LShoulderFork"/><child link="LShoulderBlock"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.262" upper="1.920" effort="12" velocity="6"/>
  </joint>
  <link name="LShoulderBlock">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.25"/>
      <inertia ixx="0.000104" iyy="0.000104" izz="0.000104" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.05 0.05 0.05"/></geometry><material name="plate"/></visual>
  </link>
  <joint name="LArmTwist" type="revolute">
    <parent link="LShoulderBlock"/><child link="LUpperArm"/><origin xyz="0 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-1.745" upper="1.745" effort="8" velocity="6"/>
  </joint>
  <link name="LUpperArm">
    <inertial>
      <origin xyz="0 0 -0.085"/><mass value="0.45"/>
      <inertia ixx="0.000634" iyy="0.000634" izz="0.000188" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.085"/><geometry><box size="0.05 0.05 0.12"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0 0 -0.085"/><geometry><box size="0.05 0.05 0.12"/></geometry></collision>
  </link>
  <joint name="LElbow" type="revolute">
    <parent link="LUpperArm"/><child link="LForearm"/><origin xyz="0 0 -0.16"/><axis xyz="0 1 0"/>
    <limit lower="-2.356" upper="0.000" effort="8" velocity="6"/>
  </joint>
  <link name="LForearm">
    <inertial>
      <origin xyz="0 0 -0.1"/><mass value="0.35"/>
      <inertia ixx="0.000793" iyy="0.000793" izz="9.33e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.1"/><geometry><box size="0.04 0.04 0.16"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0 0 -0.1"/><geometry><box size="0.04 0.04 0.16"/></geometry></collision>
  </link>
  <joint name="LHand_mount" type="fixed"><parent link="LForearm"/><child link="LHand"/><origin xyz="0 0 -0.15"/></joint>
  <link name="LHand"/>

  <!-- right leg -->
  <joint name="RHipYaw" type="revolute">
    <parent link="Trunk"/><child link="RHipFork"/><origin xyz="0 -0.07 0"/><axis xyz="0 0 1"/>
    <limit lower="-0.873" upper="0.611" effort="20" velocity="6"/>
  </joint>
  <link name="RHipFork">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.3"/>
      <inertia ixx="0.000125" iyy="0.000125" izz="0.000125" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.05 0.05 0.05"/></geometry><material name="plate"/></visual>
  </link>
  <joint name="RHipRoll" type="revolute">
    <parent link="RHipFork"/><child link="RHipBlock"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.785" upper="0.436" effort="40" velocity="6"/>
  </joint>
  <link name="RHipBlock">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.5"/>
      <inertia ixx="0.000208" iyy="0.000208" izz="0.000208" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.05 0.05 0.05"/></geometry><material name="plate"/></visual>
  </link>
  <joint name="RHipPitch" type="revolute">
    <parent link="RHipBlock"/><child link="RThigh"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.182" upper="0.611" effort="40" velocity="6"/>
  </joint>
  <link name="RThigh">
    <inertial>
      <origin xyz="0 0 -0.105"/><mass value="1.4"/>
      <inertia ixx="0.00394" iyy="0.00394" izz="0.00114" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.105"/><geometry><box size="0.07 0.07 0.17"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0 0 -0.105"/><geometry><box size="0.07 0.07 0.17"/></geometry></collision>
  </link>
  <joint name="RKnee" type="revolute">
    <parent link="RThigh"/><child link="RShin"/><origin xyz="0 0 -0.21"/><axis xyz="0 1 0"/>
    <limit lower="0.000" upper="2.443" effort="50" velocity="6"/>
  </joint>
  <link name="RShin">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="1.0"/>
      <inertia ixx="0.00243" iyy="0.00243" izz="0.0006" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.09"/><geometry><box size="0.06 0.06 0.16"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0 0 -0.09"/><geometry><box size="0.06 0.06 0.16"/></geometry></collision>
  </link>
  <joint name="RAnklePitch" type="revolute">
    <parent link="RShin"/><child link="RAnkleBlock"/><origin xyz="0 0 -0.2"/><axis xyz="0 1 0"/>
    <limit lower="-1.047" upper="0.785" effort="40" velocity="6"/>
  </joint>
  <link name="RAnkleBlock">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.35"/>
      <inertia ixx="0.000146" iyy="0.000146" izz="0.000146" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.05 0.05 0.05"/></geometry><material name="plate"/></visual>
  </link>
  <joint name="RAnkleRoll" type="revolute">
    <parent link="RAnkleBlock"/><child link="RFoot"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.524" upper="0.524" effort="25" velocity="6"/>
  </joint>
  <link name="RFoot">
    <inertial>
      <origin xyz="0.025 0 -0.04"/><mass value="0.4"/>
      <inertia ixx="0.000347" iyy="0.000977" izz="0.0013" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0.025 0 -0.04"/><geometry><box size="0.17 0.1 0.02"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0.025 0 -0.04"/><geometry><box size="0.17 0.1 0.02"/></geometry></collision>
  </link>

  <!-- right arm -->
  <joint name="RShoulderPitch" type="revolute">
    <parent link="Trunk"/><child link="RShoulderFork"/><origin xyz="0 -0.15 0.31"/><axis xyz="0 1 0"/>
    <limit lower="-3.142" upper="1.047" effort="12" velocity="6"/>
  </joint>
  <link name="RShoulderFork">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.25"/>
      <inertia ixx="0.000104" iyy="0.000104" izz="0.000104" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.05 0.05 0.05"/></geometry><material name="plate"/></visual>
  </link>
  <joint name="RShoulderRoll" type="revolute">
    <parent link="RShoulderFork"/><child link="RShoulderBlock"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-1.920" upper="0.262" effort="12" velocity="6"/>
  </joint>
  <link name="RShoulderBlock">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.25"/>
      <inertia ixx="0.000104" iyy="0.000104" izz="0.000104" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0"/><geometry><box size="0.05 0.05 0.05"/></geometry><material name="plate"/></visual>
  </link>
  <joint name="RArmTwist" type="revolute">
    <parent link="RShoulderBlock"/><child link="RUpperArm"/><origin xyz="0 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-1.745" upper="1.745" effort="8" velocity="6"/>
  </joint>
  <link name="RUpperArm">
    <inertial>
      <origin xyz="0 0 -0.085"/><mass value="0.45"/>
      <inertia ixx="0.000634" iyy="0.000634" izz="0.000188" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.085"/><geometry><box size="0.05 0.05 0.12"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0 0 -0.085"/><geometry><box size="0.05 0.05 0.12"/></geometry></collision>
  </link>
  <joint name="RElbow" type="revolute">
    <parent link="RUpperArm"/><child link="RForearm"/><origin xyz="0 0 -0.16"/><axis xyz="0 1 0"/>
    <limit lower="-2.356" upper="0.000" effort="8" velocity="6"/>
  </joint>
  <link name="RForearm">
    <inertial>
      <origin xyz="0 0 -0.1"/><mass value="0.35"/>
      <inertia ixx="0.000793" iyy="0.000793" izz="9.33e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 -0.1"/><geometry><box size="0.04 0.04 0.16"/></geometry><material name="plate"/></visual>
    <collision><origin xyz="0 0 -0.1"/><geometry><box size="0.04 0.04 0.16"/></geometry></collision>
  </link>
  <joint name="RHand_mount" type="fixed"><parent link="RForearm"/><child link="RHand"/><origin xyz="0 0 -0.15"/></joint>
  <link name="RHand"/>
</robot>
