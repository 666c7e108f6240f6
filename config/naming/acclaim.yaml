# An ASF bone stands for its far end: the femur for the knee.
version: 1
title: CMU and HDM05 skeleton (ASF)
sides: [l, r]
points:
  hip: "{side}hipjoint"
  knee: "{side}femur"
  ankle: "{side}tibia"
  toe: "{side}foot"
  shoulder: "{side}clavicle"
  elbow: "{side}humerus"
  wrist: "{side}radius"
