"""Train a GPCCA model on a generated clip, map poses both ways, and fill in a lost joint.

`imitation_ros.gpcca.model.Gpcca` is the model itself, for any two paired tables.
"""

import numpy as np

from imitation_ros.cli import main
from imitation_ros.mocap.clip import load_motion
from imitation_ros.mocap.example import write_example
from imitation_ros.retarget.filling import fill_in
from imitation_ros.retarget.model_file import load_model
from imitation_ros.retarget.views import human_view
from imitation_ros.robot.description import load_robot

write_example("wave.bvh", "wave")
main(["calibrate", "wave.bvh", "--out", "wave.npz", "--overwrite"])

model, points = load_model("wave.npz", load_robot()), load_motion("wave.bvh").points
view = human_view(points)  # limb directions, in the chest's axes
angles, certainty, latent = model.to_robot(view)
back = model.to_human(angles).values
path = model.interpolate(view[[0, 60]], np.linspace(0, 1, 20)).values
points[50:70, 6] = np.nan  # lose the left wrist
whole = fill_in(model, points)
