"""The constraint solver: from retargeted postures to one trajectory that the robot's model can perform.

Every solver draws on one library of tasks, each an error with a cost for a unit of it. The same class serves
a single pose in `robot.ik` and a whole trajectory here. Footsteps and weight shifts come out of the tasks in
`objectives` and `constraints`. Those are penalties, but the commands always keep their range and speed.

The contacts are the teacher's, less shuffles, and with steps added where the teacher pivots further than the
hips can twist. The neck and the wrists are set before the solver runs, which moves the arms to keep the hands
clear.
"""
