/**/sim:
  ros__parameters:
    realtime: false
