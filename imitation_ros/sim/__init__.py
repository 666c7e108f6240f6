"""The simulated robot: PyBullet physics, and sensors as poor as the real ones.

A rigid servo follows its target with a first-order lag, and a described one is a spring and a damper on a
rotor. A motor obeys its command's gains and torque after a delay, and has friction, a rotor and hard stops.
All keep to their torque and speed. Links do not flex or collide with each other, and a blocked joint does not
stop a trial.
"""
