"""What `ros2 param describe` says of each parameter: its meaning, and the range of a number."""

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor

from imitation_ros.runs.options import ALL_OPTIONS, MOST_FLAWED

_LARGEST = 2**31 - 1
_DESCRIPTIONS = {option.name: option.help for option in ALL_OPTIONS} | {
    "start": "the window's first second; a negative one is the clip's own",
    "end": "the window's last second; a negative one is the clip's own",
    "stored": "a run or a sequence file, whose teacher and reference are taken in place of the clip's",
    "latent_dimensions": "the number of PCA directions of the teacher's pose",
    "origin": "an earlier run whose learned motion is the first to build on",
    "numbered": "take the first free name like `out`",
    "manifest": "a JSON file of the run's options, which the coach stores and no learner sees",
    "onlookers": "the number of displays and recorders to wait for",
    "babbling": "trials of exploration before the first plan",
    "gentle": "babble about small or shortened versions, not the whole motion",
    "patience": "give up after this many plans in a row that do no better",
    "learner": "what fits the mixture: ipra, or em as a baseline",
    "most_components": "the most components of the forward model",
    "identify": "estimate the servos' compliance and lag, the joints' zeros and the IMU's mounting",
    "weigh": "estimate the links' masses too",
    "stabilise": "play planned trials with feedback",
    "lean": "plan shifts of the centre of mass, beside the PCA directions",
    "message_components": "the most components that a message of belief propagation keeps",
    "latent_deviation": "prior standard deviation of a latent action",
    "lean_deviation": "prior standard deviation of a lean, in sole widths",
    "teacher_deviation": "standard deviation of the latent about the teacher's",
    "pressure_deviation": "standard deviation of the centre of pressure about its aim, in sole widths",
    "residual_share": "the share of the last trial's unexplained error that the next plan feeds forward",
    "babbling_latent": "standard deviation of babbling along a PCA direction",
    "babbling_lean": "standard deviation of a babbled lean, in sole widths",
    "controller": "the forward position controller, whose parameter `joints` orders the commands",
    "commands_topic": "that controller's commands, under `controllers` unless it begins with /",
    "joint_states_topic": "the robot's joint states, under `controllers` unless it begins with /",
    "imu_topic": "the robot's inertial unit, under `controllers` unless it begins with /",
    "foot_pressure_topic": "the robot's foot pads, under `controllers` unless it begins with /",
    "stale_s": "seconds, by the stamps, for which a topic may bring nothing new",
    "silence_s": "seconds, by this machine's clock, for which the joint states may stay away",
    "source": "the run or the file to play",
    "motions": "a JSON object of each motion's name and its run folder",
    "options": "the command's options as JSON, for the command that a refusal suggests",
    "service": "the backend's service to call: arm, stop or reset",
    "outlives_runs": "whether the backend stays when a run ends",
    "into_run": "record into the run folder that the coach announces",
    "camera": "a camera's device, or a video that is played as if it were one",
    "labels": "names for markers that come by index: a capture, or a file with one a line",
    "planted": "keep both feet planted, whatever the person's do",
    "save": "a CSV file into which the person's joint centres are recorded",
    "once": "end when the stream of markers has ended",
}
_RANGES = {  # by default, from 0 up
    **dict.fromkeys(("start", "end"), (-_LARGEST, _LARGEST)),
    **dict.fromkeys(("trials", "latent_dimensions", "most_components", "message_components"), (1, _LARGEST)),
    "tempo": (0, 1),
    "flawed": (0, MOST_FLAWED),
    "domain": (0, 232),
}


def descriptor(name: str, default: object) -> ParameterDescriptor:
    """For a read-only parameter whose type is that of `default`."""
    described = ParameterDescriptor(description=_DESCRIPTIONS.get(name, ""), read_only=True)
    least, most = _RANGES.get(name, (0, _LARGEST))
    if type(default) is int:
        described.integer_range = [IntegerRange(from_value=least, to_value=most)]
    elif type(default) is float:
        described.floating_point_range = [FloatingPointRange(from_value=float(least), to_value=float(most))]
    return described
