version: 1
title: Plug-in Gait markers
sides: [L, R]
points:
  asis: "{side}ASI"
  psis: "{side}PSI"
  sacrum: SACR
  knee_lateral: "{side}KNE"
  knee_medial: ["{side}KNM", "{side}MKN"]
  ankle_lateral: "{side}ANK"
  ankle_medial: ["{side}MED", "{side}MMA"]
  heel: "{side}HEE"
  toe_top: "{side}TOE"
  acromion: "{side}SHO"
  elbow_lateral: "{side}ELB"
  wrist_lateral: ["{side}WRA", "{side}WRI"]
  wrist_medial: "{side}WRB"
  knuckle: "{side}FIN"
  head_front: "{side}FHD"
  head_back: "{side}BHD"
segments:
  chest: [C7, T10, CLAV, STRN]
  thigh: ["{side}THI", "{side}THAP", "{side}THAD"]
  shank: ["{side}TIB", "{side}TIAP", "{side}TIAD"]
  foot: ["{side}FMH", "{side}VMH"]
  upperarm: "{side}UPA"
  forearm: "{side}FRM"
