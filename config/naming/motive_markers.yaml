# Motive's Baseline set up to version 3.0, and the like-named Animation set of Qualisys.
version: 1
title: Motive Baseline or Qualisys Animation markers
sides: [L, R]
points:
  waist_front: "Waist{side}Front"
  waist_back: "Waist{side}Back"
  knee_lateral: "{side}KneeOut"
  knee_medial: "{side}KneeIn"
  ankle_lateral: "{side}AnkleOut"
  ankle_medial: "{side}AnkleIn"
  heel: ["{side}Heel", "{side}HeelBack"]
  toe_tip: "{side}ToeTip"
  toe_lateral: ["{side}ToeOut", "{side}ForefootOut"]
  toe_medial: ["{side}ToeIn", "{side}ForefootIn"]
  acromion: "{side}ShoulderTop"
  elbow_lateral: "{side}ElbowOut"
  elbow_medial: "{side}ElbowIn"
  wrist_lateral: "{side}WristIn"
  wrist_medial: "{side}WristOut"
  index: "{side}HandIn"
  little: "{side}HandOut"
  face: HeadFront
  ear: "Head{side}"
segments:
  chest: [BackTop, SpineTop, BackLeft, BackRight, BackL, BackR, Chest, ChestTop, ChestLow]
  thigh: ["{side}Thigh", "{side}ThighFront", "{side}ThighSide"]
  shank: "{side}Shin"
  upperarm: ["{side}UArmHigh", "{side}Arm"]
  forearm: "{side}FArm"
