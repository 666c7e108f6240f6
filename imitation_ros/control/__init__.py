"""The servo-rate loop that every robot runs under. Imports no ROS."""
