version: 1
title: Perception Neuron skeleton
sides: [Left, Right]
points:
  hip: "{side}UpLeg"
  knee: "{side}Leg"
  ankle: "{side}Foot"
  toe: "{side}Foot_End"
  shoulder: "{side}Arm"
  elbow: "{side}ForeArm"
  wrist: "{side}Hand"
also: [Spine3, LeftInHandIndex, RightInHandIndex]
