"""From trials to a `Specimen`: how this one robot differs from its description.

The fits are linear least squares, with the description as their prior. The reference is then solved again for
the robot that they find. Position servos take two, `alignment` and `servos`. In those, a servo's lag and its
command's delay are one figure, and a robot with rigid servos and no pads shows no masses at all. Where motors
report torques, the one fit in `motors` replaces both.

Before the first trial, `weighing` judges described servos by their sag in the stance, so that soft ones do
not topple the gentle trial.
"""
