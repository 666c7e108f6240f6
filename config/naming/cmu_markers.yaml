version: 1
title: CMU and HDM05 markers
sides: [L, R]
points:
  waist_front: "{side}FWT"
  waist_back: "{side}BWT"
  knee_lateral: "{side}KNE"
  ankle_lateral: "{side}ANK"
  heel: "{side}HEE"
  toe_top: "{side}TOE"
  acromion: "{side}SHO"
  elbow_lateral: "{side}ELB"
  wrist_lateral: "{side}WRA"
  wrist_medial: "{side}WRB"
  knuckle: "{side}FIN"
  head_front: "{side}FHD"
  head_back: "{side}BHD"
segments:
  chest: [C7, T10, CLAV, STRN]
  thigh: "{side}THI"
  shank: "{side}SHN"
  foot: "{side}MT5"
  upperarm: "{side}UPA"
  forearm: "{side}FRM"
