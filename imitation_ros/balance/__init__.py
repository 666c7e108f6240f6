"""The constraint solver: from retargeted postures to one trajectory that the robot's model can perform."""
