"""The way to a physical HOAP-2: vendor files, the link, both of its ends, and an emulator. Imports no ROS."""
