version: 1
title: Qualisys markers
sides: [L, R]
points:
  asis: "{side}_IAS"
  psis: "{side}_IPS"
  sacrum: SACR
  knee_lateral: "{side}_FLE"
  knee_medial: "{side}_FME"
  ankle_lateral: "{side}_FAL"
  ankle_medial: "{side}_TAM"
  heel: "{side}_FCC"
  toe_lateral: "{side}_FM5"
  toe_medial: "{side}_FM1"
  toe_top: "{side}_FM2"
  acromion: ["{side}_SAJ", "{side}_SAE", "{side}AC"]
  elbow_lateral: "{side}_HLE"
  elbow_medial: "{side}_HME"
  wrist_lateral: "{side}_RSP"
  wrist_medial: ["{side}_USP", "{side}_UHE"]
  index: "{side}_HM2"
  little: "{side}_HM5"
  head_front: "{side}_HDF"
  head_back: "{side}_HDB"
  face: SGL
  ear: "{side}_HEAD"
segments:
  chest: [CV7, TV2, TV8, TV10, SJN, SNJ, SXS, CLAV, STRN]
  thigh: ["{side}_FTC", "{side}_WAND1", "{side}_TH1", "{side}_TH2", "{side}_TH3", "{side}_TH4"]
  shank: ["{side}_FAX", "{side}_TTC", "{side}_WAND2", "{side}_SK1", "{side}_SK2", "{side}_SK3", "{side}_SK4"]
  upperarm: ["{side}_WAND3", "{side}_HUM", "{side}UA1", "{side}UA2"]
  forearm: ["{side}_WAND4", "{side}F1", "{side}F2"]
