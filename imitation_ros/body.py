"""The names of the body points that a human and a robot have in common."""

SIDES = ("l", "r")
PARTS = ("hip", "knee", "ankle", "toe", "shoulder", "elbow", "wrist")
POINTS = tuple(side + part for side in SIDES for part in PARTS)
