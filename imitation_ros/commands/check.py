"""Say how well a learned motion holds up when the robot or the floor differs.

It replays the motion in simulation with the friction, the torso's mass and the servos' lag all changed at
random. The replays are not trials: nothing learns from them, and the run folder is left as it is.
`imitate report RUN --shove SPEED` makes the same shoved replays, charts them, and plays one.

examples:
  imitate check runs/squat
  imitate check runs/squat --spread 0.25 --replays 100
  imitate check runs/squat --flawed
  imitate check runs/squat --flawed --shove 0.5
"""

import math
from argparse import ArgumentParser, Namespace

from imitation_ros.options import Option, add_options, option_values
from imitation_ros.runs.check_options import REPLAYS, SPREAD

_FACTORS = ("friction", "torso_mass", "servo_lag")
_OPTIONS = (
    Option("replays", REPLAYS, "how many", metavar="N"),
    Option("spread", SPREAD, "the largest change of each, as a share", metavar="SHARE"),
    Option("seed", 0, "seed of the changes", metavar="N"),
    Option("flawed", False, "replay each on another flawed specimen, not on the run's own robot"),
    Option(
        "shove", 0.0, "shove each once, at some moment and from another side, by so many m/s", metavar="SPEED"
    ),
    Option("payload", "", "a load to carry (default: the run's own)", metavar="JOINT=KG", repeats=True),
)


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("run", metavar="RUN", help="a run folder with a learned motion")
    add_options(parser, _OPTIONS)


def run(args: Namespace) -> int:
    """Replay, and print the share that stayed up and each fall."""
    from tqdm import tqdm

    from imitation_ros.robot.payloads import parse_payloads
    from imitation_ros.runs.checking import changed_robots, require_shove
    from imitation_ros.runs.folder import RunFolder
    from imitation_ros.sim.replays import mishaps, shoves

    values = option_values(args, _OPTIONS)
    count, spread, speed = values["replays"], values["spread"], values["shove"]
    if speed:
        require_shove(speed)
    folder = RunFolder(args.run)
    robots = changed_robots(folder, count, spread, values["seed"], values["flawed"])
    robot, motion = folder.robot(), folder.motion()
    payloads = parse_payloads(robot, values["payload"]) if values["payload"] else folder.payloads()

    shoved = shoves(count, speed, motion, values["seed"]) if speed else []
    replays = mishaps(robot, motion, payloads, robots, shoved)
    endings = list(tqdm(replays, total=count, leave=False, disable=None))
    for index, (changed, ending) in enumerate(zip(robots, endings, strict=True)):
        if ending:
            factors = ", ".join(
                f"{name.replace('_', ' ')} {getattr(changed, name) - 1:+.0%}" for name in _FACTORS
            )
            which = f" on specimen {changed.specimen}" if changed.specimen else ""
            if shoved:
                at_s, _, heading = shoved[index]
                which += f", shoved at {at_s:.1f} s toward {math.degrees(heading):.0f} degrees left of ahead,"
            print(f"{ending}{which} with {factors}")
    up = endings.count("")
    print(
        f"{up} of {count} replays stayed up ({up / count:.0%}){' on flawed specimens' * values['flawed']}, "
        f"{f'shoved by {speed:g} m/s, ' * bool(speed)}"
        f"with friction, torso mass and servo lag each changed by up to {spread:.0%}."
    )
    return 0
