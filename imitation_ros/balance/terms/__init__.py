"""The costs and constraints of a trajectory, one a module.

Each is a function of a `Linearisation` that yields weighted residuals, whose squares are summed over the
knots. Lengths are measured in the robot's leg length and forces in its weight, so the weights suit a robot of
any size. They are relative to imitation, in which a limb that points a radian wrong has a residual of 1.
So a weight of w makes an error of 1/w in the term's own unit as costly as that.
"""
