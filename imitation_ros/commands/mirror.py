"""Mirror a person live, steps and turns included. With a clip, exit status 0 if the robot stayed up.

examples:
  imitate mirror wave.bvh                           stream a clip at its own rate
  imitate mirror --camera /dev/video0               follow a webcam, until Ctrl-C
  imitate mirror --topic /markers                   follow a capture system, until Ctrl-C
  imitate mirror --robot g1 --save dance.csv        and keep what is seen, to learn it afterwards
  imitate mirror --model me.npz --backend real --port /dev/ttyUSB0
"""

from argparse import ArgumentParser, Namespace

from imitation_ros.nodes.bringup.mirror_graph import CLIP, MIRROR_OPTIONS, mirror_graph
from imitation_ros.nodes.bringup.supervisor import run_graph
from imitation_ros.options import add_options, option_values


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("clip", nargs="?", default="", metavar="CLIP", help=CLIP.help)
    add_options(parser, MIRROR_OPTIONS)


def run(args: Namespace) -> int:
    """Start a backend, the mirror and, for a clip or a camera, the node that streams it."""
    return run_graph(mirror_graph(option_values(args, (CLIP, *MIRROR_OPTIONS))))
