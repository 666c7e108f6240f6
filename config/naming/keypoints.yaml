# Joint centres found in video, under OpenPose's names.
version: 1
title: video keypoints (Pose2Sim, OpenPose)
sides: [[L, Left], [R, Right]]
side_at_either_end: true
points:
  hip: "{side}Hip"
  knee: "{side}Knee"
  ankle: "{side}Ankle"
  heel: "{side}Heel"
  toe: "{side}Toe"
  toe_tip: "{side}BigToe"
  shoulder: "{side}Shoulder"
  elbow: "{side}Elbow"
  wrist: "{side}Wrist"
  index: "{side}Index"
  little: "{side}Pinky"
  face: Nose
  ear: "{side}Ear"
segments:
  foot: "{side}SmallToe"
