version: 1
title: SMPL joints
sides: [left, right]
points:
  hip: "{side}_hip"
  knee: "{side}_knee"
  ankle: "{side}_ankle"
  toe: "{side}_foot"
  shoulder: "{side}_shoulder"
  elbow: "{side}_elbow"
  wrist: "{side}_wrist"
  index: "{side}_index1"
  little: "{side}_pinky1"
also: [left_collar, right_collar]
