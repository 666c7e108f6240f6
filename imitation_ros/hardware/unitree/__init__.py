"""Unitree's low-level link: `rt/lowstate` and `rt/lowcmd` over Cyclone DDS."""
