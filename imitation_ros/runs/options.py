"""The options of a learning run, and of the backend that executes it."""

from collections.abc import Mapping
from typing import Any

from imitation_ros.options import Option

MOST_FLAWED = 100
_BRIDGES = ("hoap2_bridge", "dynamixel")
VIEWER_OPTIONS = (
    Option("rviz", False, "watch in rviz2; the simulator then runs in real time"),
    Option("record", False, "write the topics to a rosbag2 (MCAP): in the run folder, or else in runs/"),
)
PEER_OPTION = Option("peer", "", "the other machine's address; without one, ROS looks on this machine only",
                     metavar="HOST", repeats=True)  # fmt: skip
BAUD_OPTION = Option(
    "baud", 115_200, "real HOAP-2 only: the serial line's rate", ("hoap2_bridge",), metavar="RATE"
)
ROBOT_OPTIONS = (
    Option("robot", "hoap2", "a robot that ships, or a robot's YAML description", metavar="FILE"),
    Option("calibration", "", "real only: a HOAP-2's calibration, or an OP3's offset.yaml", _BRIDGES,
           metavar="YAML"),
)  # fmt: skip
PORT_OPTION = Option("port", "", "real only: the robot's serial port, or any pyserial URL", _BRIDGES,
                     metavar="URL")  # fmt: skip
ADDRESS_OPTIONS = (
    Option("interface", "", "real G1 only: the network interface that it is wired to", ("unitree",),
           metavar="NAME"),
    Option("domain", 0, "real G1 only: its DDS domain, if not 0", ("unitree",), metavar="N"),
)  # fmt: skip
BACKEND_OPTIONS = (
    Option("backend", "sim", "what executes the motion", choices=("sim", "real", "ros2_control")),
    PORT_OPTION,
    BAUD_OPTION,
    *ADDRESS_OPTIONS,
    Option("controllers", "", "ros2_control only: the controllers' namespace, / for none", metavar="NS"),
    *ROBOT_OPTIONS,
    Option("payload", "", "simulator only: mass added to the link that a joint moves", ("sim",),
           metavar="JOINT=KG", repeats=True),
    Option("specimen", 0, "simulator only: seed of the robot's flaws, 0 for none", ("sim",), metavar="N"),
    Option("seed", 0, "seed of the sensor noise and of the learner's choices",
           ("sim", "forward_model", "planner"), metavar="N"),
    Option("radius", "", "within which the robot may step to save itself, or 0 (default: 2.4 leg lengths)",
           ("sim", "unitree", "ros2_control", *_BRIDGES), metavar="M"),
    Option("realtime", False, "simulate at a speed that can be watched", ("sim",)),
    Option("use_sim_time", False, "take ROS time from /clock, which our simulator then publishes"),
    *VIEWER_OPTIONS,
    Option("machine", "both", "what runs here: the backend (robot), the rest (workstation), or both",
           choices=("both", "robot", "workstation")),
    PEER_OPTION,
    Option("namespace", "", "the ROS namespace (default: a private one if sim; else the robot's name, "
           "or with --peer the address of its host)"),
    Option("params", "", "a ROS parameter file, read after config/imitate.yaml", metavar="FILE"),
)  # fmt: skip
_MOCAP = ("mocap",)
CLIP = Option(
    "clip", "", "the capture: C3D, TRC, CSV, TSV, BVH, AMC, NPZ or NPY; a video; or a sequence's YAML", _MOCAP
)
CLIP_OPTIONS = (
    Option("subject", "", "the label prefix of one person, in a file with several", _MOCAP, metavar="NAME"),
    Option("static", "", "a calibration trial, for the scale and lost markers", _MOCAP, metavar="FILE"),
    Option("asf", "", "an AMC file's skeleton (default: 13.asf for 13_29.amc)", _MOCAP, metavar="FILE"),
    Option("rate", 0.0, "frames a second, for a file that states none", _MOCAP, metavar="HZ"),
    Option("names", "", "your own map of marker or joint names", _MOCAP, metavar="YAML"),
    Option("person", 0, "the person, counted from the left, in a video with several", _MOCAP, metavar="N"),
)
WINDOW_OPTIONS = (
    Option("start", "", "the window's first second (default: the clip's)", metavar="S"),
    Option("end", "", "the window's last second (default: the clip's)", metavar="S"),
)
TEMPO = Option("tempo", 1.0, "the share of the teacher's speed to move at", ("retarget",), metavar="F",
               share=True)  # fmt: skip
METHOD_OPTIONS = (
    TEMPO,
    Option("method", "default", "ours, or that of Grimes, Rashid and Rao as published, which falls often",
           ("retarget", "forward_model", "planner", "coach"), ("default", "paper")),
    Option("prior", "balanced", "the first motion tried: balanced by the robot's model, or a plain copy",
           ("retarget",), ("balanced", "copy")),
    Option("retargeter", "gpcca", "GPCCA, or IK on every frame", ("retarget",), ("gpcca", "direct")),
    Option("model", "", "a GPCCA model from `imitate calibrate` (default: train on the clip)", ("retarget",),
           metavar="FILE"),
    Option("trials", 30, "give up after this many", ("coach",), metavar="N"),
    Option("polish", 0, "after acceptance, spend up to this many more trials on getting closer", ("coach",),
           metavar="N"),
    Option("flawed", 4, "in simulation, replay the result on this many flawed specimens", ("coach",),
           metavar="N"),
)  # fmt: skip
_RUN_OPTIONS = (
    Option("out", "", "the run folder (default: a new one in runs/, named after the clip)", metavar="RUN"),
    Option("overwrite", False, "replace the run in that folder", ("coach",)),
    Option("resume", False, "continue the run in that folder, with its own options", ("coach",)),
    Option("no_video", False, "leave the teacher's video out of the report"),
    Option("experience", "", "start from what an earlier run taught about this robot", metavar="RUN"),
    Option("from", "", "start from an earlier run's motion and experience, and its clip", metavar="RUN"),
)
LEARN_OPTIONS = (*WINDOW_OPTIONS, *_RUN_OPTIONS, *METHOD_OPTIONS, *CLIP_OPTIONS, *BACKEND_OPTIONS)
ALL_OPTIONS = (CLIP, *LEARN_OPTIONS)
FILE_OPTIONS = ("clip", "static", "asf", "names", "model", "experience", "from", "params", "calibration")
# The options that say where a physical robot is, and how much room it has.
WHERE_OPTIONS = ("port", "baud", "interface", "domain", "controllers", "calibration", "machine", "peer",
                 "namespace", "radius")  # fmt: skip
# The options that a row of a batch's list may set.
_ROW = ("start", "end", "payload", "specimen", "seed", "prior", "retargeter", "model", "trials", "flawed",
        "experience", "robot", "subject", "static", "asf", "rate", "names", "person", "params",
        "no_video", "tempo", "method", "polish")  # fmt: skip
ROW_OPTIONS = tuple(option for option in LEARN_OPTIONS if option.name in _ROW)


def radius_of(text: str) -> float:
    """The metres that a value of `radius` spells. Raises InputError."""
    return float(Option("radius", 0.0, "").parse(text))


def window_of(values: Mapping[str, Any]) -> dict[str, float]:
    """`start` and `end` in seconds, or -1 for the clip's own. Raises InputError."""
    texts = {name: values.get(name) or "" for name in ("start", "end")}
    return {name: float(Option(name, 0.0, "").parse(text)) if text else -1.0 for name, text in texts.items()}
