# Our own names, which the readers of SMPL files and of joint arrays give.
version: 1
title: joint centres
sides: [l, r]
points:
  hip: "{side}hip"
  knee: "{side}knee"
  ankle: "{side}ankle"
  toe: "{side}toe"
  shoulder: "{side}shoulder"
  elbow: "{side}elbow"
  wrist: "{side}wrist"
  index: "{side}index"
  little: "{side}little"
  face: face
  ear: "{side}ear"
