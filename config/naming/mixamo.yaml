version: 1
title: Mixamo skeleton
sides: [Left, Right]
points:
  hip: "{side}UpLeg"
  knee: "{side}Leg"
  ankle: "{side}Foot"
  toe: ["{side}ToeBase", "{side}Foot_End"]
  shoulder: "{side}Arm"
  elbow: "{side}ForeArm"
  wrist: "{side}Hand"
also: [Spine2, HeadTop_End, LeftToeBase]
