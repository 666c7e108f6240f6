"""From a human's pose to a robot's joint angles, frame by frame, with no thought of balance."""
