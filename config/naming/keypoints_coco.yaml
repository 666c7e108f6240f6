version: 1
title: video keypoints (COCO WholeBody, MediaPipe)
sides: [left, right]
points:
  hip: "{side}_hip"
  knee: "{side}_knee"
  ankle: "{side}_ankle"
  heel: "{side}_heel"
  toe_tip: ["{side}_big_toe", "{side}_foot_index"]
  shoulder: "{side}_shoulder"
  elbow: "{side}_elbow"
  wrist: "{side}_wrist"
  index: ["{side}_forefinger1", "{side}_index"]
  little: ["{side}_pinky_finger1", "{side}_pinky"]
  face: nose
  ear: "{side}_ear"
segments:
  foot: "{side}_small_toe"
