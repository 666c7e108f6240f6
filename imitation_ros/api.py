"""The names at the top of the package. They need no ROS.

Each function raises InputError for a file or an option that cannot be used. The lines that the commands print
go to the logger `imitation_ros`, at the level INFO.
"""

import logging
import math
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

from imitation_ros.errors import InputError as InputError
from imitation_ros.errors import os_errors_as_input
from imitation_ros.imitation.coach import Outcome as Outcome
from imitation_ros.mocap.clip import NO_OPTIONS, ClipOptions
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.options import Option
from imitation_ros.outputs import require_output
from imitation_ros.report.closing import report_or_folder
from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot
from imitation_ros.robot.payloads import format_payloads, parse_payloads
from imitation_ros.runs.folder import RunFolder as RunFolder
from imitation_ros.runs.human_window import load_window
from imitation_ros.runs.in_process import train
from imitation_ros.runs.playback.export import Exported as Exported
from imitation_ros.runs.playback.export import export_run
from imitation_ros.runs.playback.source import to_playable
from imitation_ros.runs.rehearsal import open_run, rehearse_sequence
from imitation_ros.runs.results import Played as Played
from imitation_ros.runs.results import RunResult as RunResult
from imitation_ros.runs.retargeting import LONGEST_S, KinematicReference, retarget_motion
from imitation_ros.runs.sequence import Item as Item
from imitation_ros.runs.sequence import Sequence
from imitation_ros.sim.simulator import Simulator, trial_seed
from imitation_ros.sim.world import Variation

Run = RunFolder | str | Path  # a run, its folder, or a sequence file
_say = logging.getLogger("imitation_ros").info


def _opened(run: Run) -> RunFolder:
    return run if isinstance(run, RunFolder) else open_run(run, _say)


@os_errors_as_input()
def load_clip(
    clip: str | Path, start: float | None = None, end: float | None = None, options: ClipOptions = NO_OPTIONS
) -> HumanMotion:
    """The person's joint centres and foot contacts.

    Args:
        clip: A capture file, or a video.
        start: The first second of the clip that is wanted.
        end: The last.
        options: What the file does not say.
    """
    return load_window(str(clip), (start, end), options, _say, LONGEST_S, to_learn=False)


@os_errors_as_input()
def retarget_clip(
    clip: str | Path | HumanMotion,
    robot: str | Path = DEFAULT_ROBOT,
    start: float | None = None,
    end: float | None = None,
    options: ClipOptions = NO_OPTIONS,
) -> KinematicReference:
    """A kinematic reference for a tracker, as from `imitate retarget`. It is not balanced.

    `robot` is the name of one that ships, or a YAML description. `clip` is what `load_clip` gave, or else
    it and the other arguments are as for `load_clip`.
    """
    described = load_robot(str(robot))
    if not isinstance(clip, HumanMotion):
        clip = load_clip(clip, start, end, options)
    elif (start, end, options) != (None, None, NO_OPTIONS):
        raise InputError("this clip has been read already; give start, end and options to load_clip")
    return retarget_motion(clip, described)


def learn(clip: str | Path | None = None, robot: str | Path | None = None, **options: Any) -> RunFolder:
    """Learn a motion in simulation, as `imitate learn` does, and return the run whether it learned or not.

    Its `result.learned` tells which, and `motion()` is the accepted motion.

    Args:
        clip: A capture or a sequence file. A run that is resumed, or that starts `from_` another, needs none.
        robot: The name of a robot that ships, or a YAML description. By default the HOAP-2.
        **options: Those of `imitate learn` that need no ROS, such as `start`, `end`, `out`, `seed`, `trials`
            and `experience`. `--from` is `from_`, and `payload` may be kilograms by joint name.
    """
    path = train({"clip": clip, "robot": robot, **options})
    report_or_folder(path, _say)
    return RunFolder(path)


@os_errors_as_input()
def join(*items: Run | Item, out: str | Path | None = None, overwrite: bool = False) -> RunFolder:
    """Join runs into one motion and rehearse it, as `imitate join` does. `result.learned` tells if it held.

    Args:
        *items: In order: runs, sequence files, or an `Item` to repeat, mirror, cut or retime a run.
        out: The new run's folder. By default one in `runs/sequences`.
        overwrite: Whether a run in that folder is replaced.
    """
    sequence = Sequence(item.path if isinstance(item, RunFolder) else item for item in items)
    run = rehearse_sequence(sequence, Path(out) if out else None, _say, overwrite)
    report_or_folder(run.path, _say)
    return run


@os_errors_as_input()
def play(
    run: Run, specimen: int | None = None, payload: Mapping[str, float] | None = None, seed: int = 0
) -> Played:
    """Play a learned run in the simulator. Only the commands and the nodes move a physical robot.

    Args:
        run: What to play.
        specimen: The seed of the robot's flaws, 0 for none. By default the run's.
        payload: Kilograms by joint name. By default the run's.
        seed: That of the sensors' noise.
    """
    run = _opened(run)
    robot, motion = run.robot(), to_playable(run.motion(), run.robot())[0]
    payloads = run.payloads() if payload is None else parse_payloads(robot, format_payloads(payload))
    numbers = {"specimen": run.specimen if specimen is None else specimen, "seed": seed}
    specimen, seed = (int(Option(name, 0, "").parse(str(value))) for name, value in numbers.items())
    simulator = Simulator(robot, payloads, Variation(specimen=specimen))
    with closing(simulator.device):
        start = simulator.world.root_pose()[:2]
        readings = simulator.run(motion, trial_seed(seed, "play"))
        distance, backed_out_s = (
            math.dist(start, simulator.world.root_pose()[:2]),
            simulator.loop.backed_out_s,
        )
    return Played(simulator.fallen, None if math.isnan(backed_out_s) else backed_out_s, distance, readings)


@os_errors_as_input()
def export(
    run: Run,
    out: str | Path,
    format: Literal["hoap", "tracker"] | None = None,
    calibration: str | Path = "",
    overwrite: bool = False,
) -> Exported:
    """Write a learned run to the file `out`, as `imitate export` does with the same options."""
    if not isinstance(run, RunFolder):
        require_output(Path(out), True, [run])  # a sequence file is no file of its run
    return export_run(_opened(run), Path(out), format, str(calibration), overwrite)
