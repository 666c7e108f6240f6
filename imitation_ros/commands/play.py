"""Play an accepted run, a motion.csv or a vendor motion file. Exit status 0 if the robot stayed up.

examples:
  imitate play runs/stand
  imitate play stand.csv --backend real --port /dev/ttyUSB0
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from imitation_ros.bringup.backend_graph import BACKEND_OPTIONS, backend_graph
from imitation_ros.bringup.graph import NodeSpec, add_options, option_values


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("source", type=Path, metavar="RUN_OR_FILE", help="what to play")
    add_options(parser, BACKEND_OPTIONS)


def run(args: Namespace) -> int:
    """Check the motion, then start a backend and the node that plays it."""
    from imitation_ros.bringup.supervisor import run_graph
    from imitation_ros.playback.source import load_playable
    from imitation_ros.robot.description import load_robot
    from imitation_ros.runs.folder import RunFolder

    values = option_values(args, BACKEND_OPTIONS)
    if args.source.is_dir() and not args.robot:
        values["robot"] = str(RunFolder(args.source).robot().path)
    load_playable(args.source, load_robot(values["robot"]))
    player = NodeSpec("player", {"source": str(args.source.resolve())})
    return run_graph(backend_graph(values, [player], leader="player"))
