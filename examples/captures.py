"""Read a generated clip whole, and frame by frame as the mirror does."""

from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.mocap.feasibility import require_feasible
from imitation_ros.mocap.human import POINTS
from imitation_ros.mocap.latent import PoseLatent
from imitation_ros.mocap.live import LivePose

write_example("stand.bvh", "one_leg")

motion = load_motion("stand.bvh", start=1, end=4)  # .points (frames, 14, 3), .contacts (frames, 2)
require_feasible(motion)
latent = PoseLatent.fit(motion.points).encode(motion.points)  # (frames, 4)

pose = LivePose(POINTS)  # or the names of any known marker set
points, certainty = pose.update(motion.points[0])
