# A bone of a Motive CSV stands for the joint at which it begins.
version: 1
title: Motive bones
sides: [L, R]
points:
  hip: "{side}Thigh"
  knee: "{side}Shin"
  ankle: "{side}Foot"
  toe: "{side}Toe"
  shoulder: "{side}UArm"
  elbow: "{side}FArm"
  wrist: "{side}Hand"
