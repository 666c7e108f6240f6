"""Unitree's low-level link: `rt/lowstate` and `rt/lowcmd` over Cyclone DDS.

It needs no SDK. `cyclonedds` 11 has wheels for x86-64 only, so it runs on a PC and not on the robot's Jetson.
What a G1 does when commands cease is not documented. We assume that the last one stays in force.

A frozen robot holds its last targets at the description's gains, and adds the torques that gravity needed
there. If it then topples, it damps; see `collapse`. Lifted at rest, a robot goes stiff and waits to be set
down. Lifted in a motion, it counts as fallen. The remote is read from `rt/lowstate`, so its keys do nothing
while the cable is out, or once our command has ended.
"""
