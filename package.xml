<?xml version="1.0"?>
<?xml-model href="http://download.ros.org/schema/package_format3.xsd" schematypens="http://www.w3.org/2001/XMLSchema"?>
<package format="3">
  <name>imitation_ros</name>
  <version>0.1.0</version>
  <description>Teach a humanoid a human's motion from motion capture, without falling</description>
  <maintainer email="maintainers@example.org">The imitation_ros maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>rclpy</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
