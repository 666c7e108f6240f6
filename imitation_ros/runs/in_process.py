"""A whole learning run in this process, with no ROS."""

import logging
from collections.abc import Mapping
from contextlib import closing
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from imitation_ros.errors import InputError, os_errors_as_input, unknown_name
from imitation_ros.imitation.actions import ActionSpace
from imitation_ros.imitation.coach import CoachSettings
from imitation_ros.imitation.course import Learner, LocalLearner
from imitation_ros.imitation.experience import LearnerSettings
from imitation_ros.imitation.paper.course import PaperLearner
from imitation_ros.imitation.paper.latent import Latent
from imitation_ros.imitation.paper.settings import PaperSettings
from imitation_ros.imitation.planner import PlannerSettings
from imitation_ros.imitation.recognition import STANDING, WEIGHING_SAMPLES, standing
from imitation_ros.imitation.trial import Attempt, Trial
from imitation_ros.mocap.clip import ClipOptions
from imitation_ros.robot.description import load_robot
from imitation_ros.robot.kinematics import Kinematics
from imitation_ros.robot.motion import Readings
from imitation_ros.robot.payloads import format_payloads, parse_payloads
from imitation_ros.robot.standing import require_standing
from imitation_ros.runs.options import ALL_OPTIONS, WHERE_OPTIONS
from imitation_ros.runs.settings import node_settings, resolved
from imitation_ros.runs.setup import ReferenceSettings, TeacherSettings, load_reference, load_teacher
from imitation_ros.runs.training import RunSettings, Training
from imitation_ros.runs.tuning import read_tuning
from imitation_ros.sim.replays import rehearse
from imitation_ros.sim.simulator import Simulator, trial_seed
from imitation_ros.sim.world import Variation

Settings = TypeVar("Settings")
_NEED_ROS = ("backend", *WHERE_OPTIONS, "realtime", "use_sim_time", "rviz", "record")
_OPTIONS = {"from_" if o.name == "from" else o.name: o for o in ALL_OPTIONS if o.name not in _NEED_ROS}
_say = logging.getLogger("imitation_ros").info


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    given = {}
    for name, value in options.items():
        if name not in _OPTIONS:
            raise unknown_name("option", name, _OPTIONS)
        if value is not None:
            text = format_payloads(value) if isinstance(value, Mapping) else str(value)
            given[_OPTIONS[name].name] = _OPTIONS[name].parse(text)
    return given


@os_errors_as_input()
def train(options: Mapping[str, Any]) -> Path:
    """Learn in simulation with the options of `imitation_ros.learn`, and return the run's folder."""
    values = resolved(_given(options))
    if values["backend"] != "sim":
        raise InputError(f"{values['out']} was made on a physical robot; resume it with `imitate learn`")
    described, tuning = load_robot(values["robot"]), read_tuning(values["params"], "/run", values["method"])
    require_standing(described)
    payloads, nodes = parse_payloads(described, values["payload"]), node_settings(values)

    def settings(kind: type[Settings], node: str) -> Settings:
        known = {"robot": values["robot"], **tuning.get(node, {}), **nodes[node]}
        return kind(**{f.name: known[f.name] for f in fields(kind) if f.name in known})  # type: ignore[arg-type]

    teacher = load_teacher(settings(TeacherSettings, "mocap"), settings(ClipOptions, "mocap"), _say)
    reference = load_reference(settings(ReferenceSettings, "retarget"), teacher, _say)
    learner: Learner
    if values["method"] == "paper":
        latent = Latent(Kinematics(described), reference.trajectory, teacher.latent.shape[1])
        learner = PaperLearner(latent, PaperSettings(values["seed"]))
    else:
        space = ActionSpace.through(reference.trajectory, teacher.motion.times, teacher.latent)
        learner = LocalLearner(
            described, space, settings(LearnerSettings, "forward_model"), settings(PlannerSettings, "planner")
        )
    simulator = Simulator(described, payloads, Variation(specimen=values["specimen"]))

    def play(attempt: Attempt, number: int) -> Trial:
        readings = simulator.run(attempt.motion, trial_seed(values["seed"], str(number)))
        return Trial(attempt, readings, simulator.loop.state, simulator.loop.backed_out_s)

    def stand() -> Readings:
        readings = simulator.run(standing(described), trial_seed(values["seed"], STANDING))
        return readings.part(slice(-WEIGHING_SAMPLES, None))

    with closing(simulator.device):
        run, coach = settings(RunSettings, "coach"), settings(CoachSettings, "coach")
        training = Training(run, coach, values, teacher, reference, learner, _say)
        with closing(training.folder):
            training.run(play, stand, partial(rehearse, described, coach.flawed))
    return training.folder.path
