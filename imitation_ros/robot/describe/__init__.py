"""From a maker's URDF to a robot description: limbs, soles, shapes, limits and a stance.

- The robot begins below any world link or floating joint.
- Fingers, toes, prismatic joints and unused continuous ones are locked.
- A link whose mesh is missing gets its shape from its inertia, and a foot then gets a guessed sole.
- Where a foot slopes with every joint at 0, its largest downward face is the sole.
- Four links under each foot that are named as force sensors become pressure pads.
- A variant of a shipped robot with `motors` gets that robot's `motors`, `unitree`, `servo_lag`, true `limits`
  and the ranges of its `imu`.
"""
