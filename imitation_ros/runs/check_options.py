"""The defaults and bounds of replays. It imports no numpy, so that `imitate --help` stays instant."""

REPLAYS, MOST_REPLAYS = 30, 10_000
SPREAD = 0.1  # the largest change of the friction, the torso's mass and the servos' lag, as a share
HARDEST_SHOVE = 5.0  # m/s
