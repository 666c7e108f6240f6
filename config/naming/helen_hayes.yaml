version: 1
title: Helen Hayes markers
sides: [L, R]
points:
  asis: "{side}.ASIS"
  psis: "{side}.PSIS"
  sacrum: [V.Sacral, Sacral, Sacrum]
  knee_lateral: "{side}.Knee"
  knee_medial: "{side}.Knee.Medial"
  ankle_lateral: "{side}.Ankle"
  ankle_medial: "{side}.Ankle.Medial"
  heel: "{side}.Heel"
  toe_top: "{side}.Toe"
  acromion: "{side}.Shoulder"
  elbow_lateral: "{side}.Elbow"
  wrist: "{side}.Wrist"
  face: Front.Head
  occiput: Rear.Head
  vertex: Top.Head
segments:
  chest: [C7, IJ, PX]
  thigh: "{side}.Thigh"
  shank: "{side}.Shank"
  foot: ["{side}.Foot.Medial", "{side}.Foot.Lateral"]
