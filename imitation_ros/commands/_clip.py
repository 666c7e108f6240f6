"""The options of every command that reads a clip."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from imitation_ros.mocap.clip import ClipOptions


def add_clip_options(parser: ArgumentParser) -> None:
    """Add the options that `clip_options` reads."""
    group = parser.add_argument_group("reading the clip")
    group.add_argument("--subject", default="", metavar="NAME", help="the person, in a file with several")
    group.add_argument(
        "--static", default="", metavar="FILE", help="a calibration trial with the same markers"
    )
    group.add_argument(
        "--asf", default="", metavar="FILE", help="an AMC file's skeleton (default: beside it)"
    )
    group.add_argument(
        "--rate", default=0.0, type=float, metavar="HZ", help="an AMC file's rate (default: 120)"
    )
    group.add_argument("--names", default="", metavar="YAML", help="your own map of marker or joint names")


def clip_options(args: Namespace) -> "ClipOptions":
    """The parsed options, for `load_motion`."""
    from imitation_ros.mocap.clip import ClipOptions

    return ClipOptions(args.subject, args.static, args.asf, args.rate, args.names)
