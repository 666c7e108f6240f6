"""The ROS 2 layer: thin nodes around the library, and what starts them. Nothing else imports ROS."""
