version: 1
title: LAFAN1 skeleton
sides: [Left, Right]
points:
  hip: "{side}UpLeg"
  knee: "{side}Leg"
  ankle: "{side}Foot"
  toe: "{side}Toe"
  shoulder: "{side}Arm"
  elbow: "{side}ForeArm"
  wrist: "{side}Hand"
also: [Spine2, LeftToe, RightToe]
