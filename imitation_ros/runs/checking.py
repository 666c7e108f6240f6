"""The replays of a run that `imitate check` counts, and that the report and the animation show."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from imitation_ros.errors import InputError
from imitation_ros.runs.check_options import HARDEST_SHOVE, MOST_REPLAYS, SPREAD
from imitation_ros.runs.folder import RunFolder
from imitation_ros.sim.device import Shove
from imitation_ros.sim.filming import Film, film
from imitation_ros.sim.replays import on_all_cores, shoves, variations
from imitation_ros.sim.world import Variation


def require_shove(speed: float) -> None:
    """Raise InputError unless `speed`, in m/s, is that of a shove."""
    if not 0 < speed <= HARDEST_SHOVE:
        raise InputError(f"shove must be above 0 and at most {HARDEST_SHOVE:g} m/s")


def changed_robots(
    run: RunFolder, count: int, spread: float = SPREAD, seed: int = 0, flawed: bool = False
) -> list[Variation]:
    """The run's own simulated robot or, if `flawed`, other specimens, each changed a little."""
    if not (1 <= count <= MOST_REPLAYS and spread < 1):
        raise InputError(f"replays must be from 1 to {MOST_REPLAYS}, and spread below 1")
    first = run.specimen + 1 + count * seed
    return [
        replace(changed, specimen=first + k if flawed else run.specimen)
        for k, changed in enumerate(variations(count, spread, seed))
    ]


def shoved_films(run: RunFolder, speed: float, count: int, flawed: bool) -> Iterator[Film]:
    """The replays of `imitate check` with these options. Raises InputError."""
    require_shove(speed)
    robots, motion = changed_robots(run, count, flawed=flawed), run.motion()
    return on_all_cores(
        partial(film, run.robot(), motion, run.payloads()), robots, shoves(count, speed, motion, 0)
    )


def shoved_film(run: RunFolder, speed: float, at_s: float | None, toward_deg: float) -> Film:
    """One replay on the run's own simulated robot, by default shoved halfway. Raises InputError."""
    require_shove(speed)
    motion = run.motion()
    at_s = motion.duration / 2 if at_s is None else at_s
    if not 0 <= at_s <= motion.duration:
        raise InputError(f"the shove must come between 0 and {motion.duration:.2f} s, when the motion ends")
    if not math.isfinite(toward_deg):
        raise InputError("the shove's direction must be a number of degrees")
    shove = Shove(at_s, speed, math.radians(toward_deg))
    return film(run.robot(), motion, run.payloads(), Variation(specimen=run.specimen), shove)
