"""What a run starts from: its teacher and its reference."""

from collections.abc import Callable
from dataclasses import dataclass

from imitation_ros.balance.reference import make_reference
from imitation_ros.errors import InputError
from imitation_ros.imitation.paper.postures import kinematic_copy
from imitation_ros.imitation.reference import Reference
from imitation_ros.imitation.teacher import LONGEST_S, Teacher
from imitation_ros.mocap.clip import ClipOptions
from imitation_ros.mocap.human import HumanMotion
from imitation_ros.mocap.latent import PoseLatent
from imitation_ros.retarget.extremities import with_extremities
from imitation_ros.retarget.retargeters import retarget
from imitation_ros.robot.description import DEFAULT_ROBOT, load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.human_window import load_window
from imitation_ros.runs.layout import is_sequence
from imitation_ros.runs.options import TEMPO
from imitation_ros.runs.sequence import Sequence
from imitation_ros.text import about


@dataclass(frozen=True)
class TeacherSettings:
    """Parameters of the mocap node, beside `ClipOptions`.

    Attributes:
        start, end: Seconds of the clip. A negative one is the clip's own.
        stored: A run folder or a sequence file, whose teacher is taken in place of the clip.
    """

    clip: str = ""
    start: float = -1.0
    end: float = -1.0
    latent_dimensions: int = 4
    stored: str = ""


@dataclass(frozen=True)
class ReferenceSettings:
    """Parameters of the retarget node. `stored` is as in `TeacherSettings`, and gives the reference."""

    robot: str = DEFAULT_ROBOT
    retargeter: str = "gpcca"
    model: str = ""
    method: str = "default"
    prior: str = "balanced"
    stored: str = ""
    tempo: float = 1.0


def _stored(path: str) -> tuple[HumanMotion, Reference]:
    if is_sequence(path):
        return Sequence([path]).joined()
    run = RunFolder(path)
    return run.teacher().motion, run.reference()


def load_teacher(settings: TeacherSettings, options: ClipOptions, say: Callable[[str], None]) -> Teacher:
    """The teacher of a run. `say` is told what was corrected, trimmed or bridged. Raises InputError."""
    if settings.stored:
        motion = _stored(settings.stored)[0]
        return Teacher(
            motion, PoseLatent.fit(motion.points, settings.latent_dimensions).encode(motion.points)
        )
    start, end = (seconds if seconds >= 0 else None for seconds in (settings.start, settings.end))
    motion = load_window(settings.clip, (start, end), options, say, LONGEST_S, to_learn=True)
    with about(settings.clip):
        return Teacher.of(motion, settings.latent_dimensions)


def load_reference(settings: ReferenceSettings, teacher: Teacher, say: Callable[[str], None]) -> Reference:
    """The retargeter, then the constraint solver. `say` takes the retargeter's notes. Raises InputError."""
    if settings.stored:
        return _stored(settings.stored)[1]
    robot, human = load_robot(settings.robot), teacher.motion
    TEMPO.parse(str(settings.tempo))  # a node that was started by hand has had no options checked
    if (seconds := human.duration / settings.tempo) > LONGEST_S:
        raise InputError(
            f"at tempo {settings.tempo:g} the motion takes {seconds:.0f} s, and at most {LONGEST_S:g} s "
            "can be learned; raise --tempo, or choose a shorter window with --start and --end"
        )
    postures = retarget(robot, human.points, human.rate, settings.retargeter, settings.model)
    for note in postures.notes:
        say(note)
    kinematics = Kinematics(robot)
    angles = with_extremities(kinematics, human, postures.angles)
    if settings.method == "paper":
        trajectory = kinematic_copy(kinematics, human, angles, teacher.latent.shape[1], settings.tempo)
    else:
        trajectory = make_reference(kinematics, human, angles, settings.prior, settings.tempo)
    return Reference(trajectory, postures.certainty, postures.latent_spaces)
