version: 1
title: Daz and Poser skeleton
sides: [l, r]
points:
  hip: ["{side}Thigh", "{side}ThighBend"]
  knee: "{side}Shin"
  ankle: "{side}Foot"
  toe: ["{side}Toe", "{side}Foot_End"]
  shoulder: ["{side}Shldr", "{side}ShldrBend"]
  elbow: ["{side}ForeArm", "{side}ForearmBend"]
  wrist: "{side}Hand"
