version: 1
title: CMU skeleton (BVH)
sides: [Left, Right]
points:
  hip: "{side}UpLeg"
  knee: "{side}Leg"
  ankle: "{side}Foot"
  toe: "{side}ToeBase"
  shoulder: "{side}Arm"
  elbow: "{side}ForeArm"
  wrist: "{side}Hand"
also: [LHipJoint, RHipJoint, LowerBack]
