# Skin markers named in plain anatomical words. The pelvis markers tell them from keypoints of the same names.
version: 1
title: anatomical markers
sides: [[L, Left], [R, Right]]
side_at_either_end: true
points:
  hip: ["{side}_HJC", "{side}_hip_centre", "{side}_hip_center"]
  asis: "{side}_ASIS"
  psis: "{side}_PSIS"
  sacrum: [sacrum, sacral, V_sacral, S2]
  knee_lateral: ["{side}_knee_lat", "{side}_knee_lateral", "{side}_lat_knee", "{side}_lateral_knee",
    "{side}_lknee", "{side}_knee_out", "{side}_knee"]
  knee_medial: ["{side}_knee_med", "{side}_knee_medial", "{side}_med_knee", "{side}_medial_knee",
    "{side}_mknee", "{side}_knee_in"]
  ankle_lateral: ["{side}_ankle_lat", "{side}_ankle_lateral", "{side}_lat_ankle", "{side}_lateral_ankle",
    "{side}_lankle", "{side}_ankle_out", "{side}_lat_malleolus", "{side}_lateral_malleolus",
    "{side}_malleolus_lat", "{side}_lat_mal", "{side}_malleolus", "{side}_ankle"]
  ankle_medial: ["{side}_ankle_med", "{side}_ankle_medial", "{side}_med_ankle", "{side}_medial_ankle",
    "{side}_mankle", "{side}_ankle_in", "{side}_med_malleolus", "{side}_medial_malleolus",
    "{side}_malleolus_med", "{side}_med_mal"]
  heel: ["{side}_calc", "{side}_calcaneus", "{side}_heel"]
  toe_top: ["{side}_toe", "{side}_2meta", "{side}_meta2", "{side}_MT2"]
  toe_tip: ["{side}_toe_tip", "{side}_big_toe", "{side}_hallux"]
  toe_lateral: ["{side}_5meta", "{side}_meta5", "{side}_MT5", "{side}_toe_lat"]
  toe_medial: ["{side}_1meta", "{side}_meta1", "{side}_MT1", "{side}_toe_med"]
  acromion: ["{side}_acromion", "{side}_acromium", "{side}_shoulder"]
  elbow_lateral: ["{side}_elbow_lat", "{side}_elbow_lateral", "{side}_lat_elbow", "{side}_lateral_elbow",
    "{side}_lelbow", "{side}_elbow_out", "{side}_elbow"]
  elbow_medial: ["{side}_elbow_med", "{side}_elbow_medial", "{side}_med_elbow", "{side}_medial_elbow",
    "{side}_melbow", "{side}_elbow_in"]
  wrist_lateral: ["{side}_wrist_radius", "{side}_wrist_radial", "{side}_wrist_rad", "{side}_radial_styloid",
    "{side}_radius", "{side}_wrist_lat", "{side}_wrist_lateral", "{side}_lat_wrist", "{side}_lateral_wrist",
    "{side}_lwrist", "{side}_wrist"]
  wrist_medial: ["{side}_wrist_ulna", "{side}_wrist_ulnar", "{side}_wrist_uln", "{side}_ulnar_styloid",
    "{side}_ulna", "{side}_wrist_med", "{side}_wrist_medial", "{side}_med_wrist", "{side}_medial_wrist",
    "{side}_mwrist"]
  knuckle: ["{side}_knuckle", "{side}_hand", "{side}_finger"]
  head_front: ["{side}_head_front", "{side}_front_head"]
  head_back: ["{side}_head_back", "{side}_back_head"]
segments:
  chest: [C7, T10, sternum, clavicle, xiphoid]
  thigh: ["{side}_thigh", "{side}_thigh1", "{side}_thigh2", "{side}_thigh3", "{side}_thigh4"]
  shank: ["{side}_shank", "{side}_tibia", "{side}_sh1", "{side}_sh2", "{side}_sh3", "{side}_sh4"]
  upperarm: ["{side}_humerus", "{side}_upper_arm"]
  forearm: "{side}_forearm"
