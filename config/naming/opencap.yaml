# The anatomical markers that OpenCap and Pose2Sim estimate from video keypoints.
version: 1
title: OpenCap markers
sides: [L, R]
inferred: true
points:
  hip: "{side}HJC_study"
  asis: "{side}.ASIS_study"
  psis: "{side}.PSIS_study"
  knee_lateral: "{side}_knee_study"
  knee_medial: "{side}_mknee_study"
  ankle_lateral: "{side}_ankle_study"
  ankle_medial: "{side}_mankle_study"
  heel: "{side}_calc_study"
  toe_top: "{side}_toe_study"
  acromion: "{side}_shoulder_study"
  elbow_lateral: "{side}_lelbow_study"
  elbow_medial: "{side}_melbow_study"
  wrist_lateral: "{side}_lwrist_study"
  wrist_medial: "{side}_mwrist_study"
segments:
  chest: C7_study
  thigh: ["{side}_thigh1_study", "{side}_thigh2_study", "{side}_thigh3_study"]
  shank: ["{side}_sh1_study", "{side}_sh2_study", "{side}_sh3_study"]
  foot: "{side}_5meta_study"
