version: 1
title: Biovision skeleton
sides: [Left, Right]
points:
  hip: ["{side}UpLeg", "{side}Hip"]
  knee: ["{side}Knee", "{side}LowLeg"]
  ankle: ["{side}Ankle", "{side}Foot"]
  toe: ["{side}Toe", "{side}Ankle_End", "{side}Foot_End"]
  shoulder: ["{side}UpArm", "{side}Shoulder"]
  elbow: ["{side}Elbow", "{side}LowArm"]
  wrist: ["{side}Wrist", "{side}Hand"]
