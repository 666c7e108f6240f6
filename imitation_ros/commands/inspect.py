"""Say what is in a clip, and which windows of it a robot could do.

examples:
  imitate inspect walk.c3d
  imitate inspect walk.trc --static standing.trc
  imitate inspect walk.c3d --start 1 --end 4 --points joints.csv
  imitate inspect dance.mp4 --overlay skeleton.mp4

Reads videos, C3D, TRC, BVH, ASF/AMC, the tables of Nexus, Motive and Qualisys, and what pose estimators
write: plain tables of keypoints, and SMPL or joints in NumPy files.
Times are seconds from the first stored frame.

By default the window is all of the clip that has a body in it, less any glitch at its ends. --points writes
`time`, counted from --start if that is given, and the columns lhip_x to rwrist_z. In an --overlay (.mp4 or
.webm), left is pink and right is blue, a doubtful bone is thin, and a foot that is down has a ring. Both show
a video's hidden limbs before `imitate learn` fills them in.

--rate overrides a NumPy file's rate, and any other file that states a different one is refused. Without it,
AMC is read at 120 Hz, HumanML3D at 20, and GVHMR, Kimodo and other flat vectors at 30.

A plain table has a row for each frame, with columns such as left_knee_x, left_knee.x or x25; or a row for
each point, with frame, keypoint, x, y and z. A `time` column in seconds or milliseconds gives the rate.

From a pose estimator, save the arrays under their own names, and add `fps`. Save those in the world's frame
if it has any, since a moving camera is not undone without them. Save the confidence too, as `visibility` or
as a fourth number, since an estimator invents legs that it cannot see. From MediaPipe, prefer
pose_world_landmarks.
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from functools import partial
from pathlib import Path

from imitation_ros.commands._clip import add_clip_options, clip_options
from imitation_ros.errors import InputError
from imitation_ros.outputs import require_output


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("clip", type=Path, metavar="CLIP", help="a capture file, or a video")
    parser.add_argument("--start", type=float, metavar="S", help="look from this second on")
    parser.add_argument("--end", type=float, metavar="S", help="look up to this second")
    parser.add_argument(
        "--points", type=Path, metavar="OUT.csv", help="write the joint centres (m, z up), a row a frame"
    )
    parser.add_argument("--overlay", type=Path, metavar="OUT.mp4", help="draw the skeleton over a video")
    parser.add_argument("--overwrite", action="store_true", help="replace those files if they exist")
    add_clip_options(parser)


def run(args: Namespace) -> int:
    """Print the summary, and write the points and the overlay if asked."""
    from imitation_ros.activity import Activity
    from imitation_ros.mocap.clip import clip_files, open_clip
    from imitation_ros.mocap.formats import is_video
    from imitation_ros.mocap.summary import describe, write_points
    from imitation_ros.text import about, aligned

    if args.overlay and not (is_video(args.clip) and args.overlay.suffix.lower() in (".mp4", ".webm")):
        raise InputError("--overlay is for a video, and writes an .mp4 or a .webm")
    for output in filter(None, (args.points, args.overlay)):
        require_output(output, args.overwrite, clip_files(args.clip, clip_options(args)))
    clip = open_clip(args.clip, clip_options(args), (args.start, args.end), partial(print, file=sys.stderr))
    with about(args.clip):
        motion, residuals = clip.window(args.start, args.end)
    rows = describe(clip, motion, residuals)
    if args.points:
        write_points(args.points, motion.times + (motion.start if args.start is None else 0), motion.points)
        rows.append(("wrote", str(args.points)))
    if args.overlay:
        from imitation_ros.mocap.video.overlay import write_overlay

        with closing(Activity("drawing the skeleton")):
            write_overlay(args.clip, clip, motion, args.overlay)
        rows.append(("wrote", str(args.overlay)))
    print(aligned(rows))
    return 0
