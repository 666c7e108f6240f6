version: 1
title: Xsens skeleton
sides: [Left, Right]
points:
  hip: ["{side}Hip", "{side}UpperLeg"]
  knee: ["{side}Knee", "{side}LowerLeg"]
  ankle: ["{side}Ankle", "{side}Foot"]
  toe: ["{side}Toe", "{side}Toes"]
  shoulder: ["{side}UpperArm", "{side}Shoulder"]
  elbow: ["{side}Elbow", "{side}ForeArm", "{side}LowerArm"]
  wrist: ["{side}Wrist", "{side}Hand"]
also: [Chest3, Chest4]
