"""Learning on the humanoid: what a trial is, what it teaches, what to try next, and when to stop.

Identification finds what its parameters name. The planner learns a feedforward against the errors that are
left; see `states`, `residual` and `inference`. This default method departs from Grimes, Rashid and Rao
(2006), whose own method is in `paper`, in these ways:

- It starts from a balanced reference, not from a kinematic copy. A robot that matches its model then needs no
  fall at all.
- It adds feedback where servos give, since an open-loop plan cannot answer a nudge or another day's floor.
- It identifies masses and servos, and learns only what is left. A few seconds of data then hold for every
  pose and motion.
- It acts on the controller's nine tasks as well as along four PCA directions. The teacher's own directions
  need not move the centre of mass or a foot where it must go.
- It plays the reference, not the latent's reconstruction, since four dimensions lose the detail.
- Its evidence pulls the errors from the plan to zero, not four pressure differences. An equal load on both
  feet fights standing on one.
- It babbles once and gently, not for 20 trials about the whole motion. That is enough to identify the robot,
  which seldom falls in it.
"""
