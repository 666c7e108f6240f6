"""Run folders of simulated trials, made without the nodes."""

from dataclasses import replace
from functools import cache

import numpy as np
import tasks

from imitation_ros.imitation.coach import Outcome
from imitation_ros.imitation.reference import Reference
from imitation_ros.mocap.example import write_example
from imitation_ros.runs.folder import RunFolder
from imitation_ros.runs.writer import RunWriter


@cache
def trial(name, example="one_leg"):
    """A judged trial of an example: the plain copy's `fall`, or one of this kind that stays up."""
    if name == "fall":
        return tasks.judged(tasks.fall())
    played = tasks.first_trial(example)
    return tasks.judged(replace(played, attempt=replace(played.attempt, kind=name)), example)


ROBUST = {"flawed_specimens": {"held": 4, "of": 4}}  # the `notes` of a run that a physical robot may play


def make_run(
    path,
    names=("fall", "babbling", "planned"),
    outcome=Outcome.LEARNED,
    latent_spaces=None,
    notes=None,
    example="one_leg",
    **settings,
):
    teacher, history = tasks.teacher(example), [trial(name, example) for name in names]
    teacher = replace(teacher, motion=replace(teacher.motion, markers=teacher.motion.points + 0.03))
    teacher.motion.markers[:, 0] = np.nan
    reference = Reference(
        tasks.reference(example, "copy"), np.ones((len(teacher.latent), 5)), latent_spaces or {}
    )
    writer = RunWriter.create(path, {"clip": "stand.bvh", **settings}, tasks.ROBOT, teacher, reference)
    for number, (played, _) in enumerate(history, 1):
        writer.add(number, played)
    writer.conclude(history, outcome, notes)
    writer.close()
    return RunFolder(path)


def write_short_example(path, name):
    """The first 1.5 s of a generated clip, for a command that takes no window."""
    write_example(path, name)
    head, _, rest = path.read_text().partition("Frames:")
    _, period, *frames = rest.splitlines()
    frames = frames[: round(1.5 / float(period.split()[-1])) + 1]
    path.write_text("\n".join([f"{head}Frames: {len(frames)}", period, *frames, ""]))
