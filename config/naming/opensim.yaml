# The set of OpenSim's gait2354 and gait2392 examples. Only a static trial has its knee and ankle markers.
version: 1
title: OpenSim markers
sides: [L, R]
points:
  asis: "{side}.ASIS"
  psis: "{side}.PSIS"
  sacrum: V.Sacral
  knee_lateral: "{side}.Knee.Lat"
  knee_medial: "{side}.Knee.Med"
  ankle_lateral: "{side}.Ankle.Lat"
  ankle_medial: "{side}.Ankle.Med"
  heel: "{side}.Heel"
  toe_lateral: "{side}.Toe.Lat"
  toe_medial: "{side}.Toe.Med"
  toe_tip: "{side}.Toe.Tip"
  acromion: ["{side}.Acromium", "{side}.Acromion"]
  elbow_lateral: "{side}.Elbow"
  wrist_lateral: "{side}.Wrist.Lat"
  wrist_medial: "{side}.Wrist.Med"
segments:
  chest: Sternum
  thigh: ["{side}.Thigh.Upper", "{side}.Thigh.Front", "{side}.Thigh.Rear"]
  shank: ["{side}.Shank.Upper", "{side}.Shank.Front", "{side}.Shank.Rear"]
  foot: ["{side}.Midfoot.Sup", "{side}.Midfoot.Lat"]
  upperarm: "{side}.Bicep"
