version: 1
title: Sony mocopi skeleton
sides: [l, r]
points:
  hip: "{side}_up_leg"
  knee: "{side}_low_leg"
  ankle: "{side}_foot"
  toe: "{side}_toes"
  shoulder: "{side}_up_arm"
  elbow: "{side}_low_arm"
  wrist: "{side}_hand"
