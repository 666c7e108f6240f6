"""Any robot behind ros2_control's stock forward position controller and broadcasters."""
