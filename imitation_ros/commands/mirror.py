"""Mirror a person live, steps and turns included. With a clip, exit status 0 if the robot stayed up.

examples:
  imitate mirror wave.bvh                           stream a clip at its own rate
  imitate mirror --camera /dev/video0               follow a webcam, until Ctrl-C
  imitate mirror --topic /markers                   follow a capture system, until Ctrl-C
  imitate mirror --robot g1 --save dance.csv        and keep what is seen, to learn it afterwards
  imitate mirror --model me.npz --backend real --port /dev/ttyUSB0

states:
  waiting    there is no person, and the robot is in its stance; no command is sent before the first person
  following  the frames show a person
  holding    none has for 0.25 s, and the robot comes to rest on both feet
  returning  1.5 s later it goes slowly to its stance, but does not walk back to its place

A frame shows no person if a hip or a shoulder is lost, a bone's length is not human, or a joint jumps. Any
other lost point is filled in. The mirror knows of no payload. It steps only with feedback, which a robot with
motors or described servos has by default. It lifts a foot about 0.4 s after the person, and puts it down
early if it is losing its balance.

Markers are in metres or millimetres, with z up. A set that needs a static trial cannot be followed. Nothing
smooths them, so filter keypoints before you publish them. The mocap4r2 drivers of Qualisys and OptiTrack send
no names, so give --labels; Vicon's people are --subject 1, 2 and so on. Give --peer for a capture system on
another machine. A relative --topic is in the run's namespace.

--images takes a CompressedImage, or an Image in rgb8, bgr8, rgba8, bgra8, mono8 or yuv422_yuy2. With a
camera, the mirror follows the first person found, or --person, and may change to another when that one
leaves. The limbs are further off than from a video file, whose fit can use later pictures.

--save keeps up to ten minutes, and writes them when the mirror ends.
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
