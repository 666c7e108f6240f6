version: 1
title: Bandai Namco skeleton
sides: [L, R]
points:
  hip: "UpperLeg_{side}"
  knee: "LowerLeg_{side}"
  ankle: "Foot_{side}"
  toe: "Toes_{side}"
  shoulder: "UpperArm_{side}"
  elbow: "LowerArm_{side}"
  wrist: "Hand_{side}"
