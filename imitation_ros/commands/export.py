"""Write an accepted run as a file for an RL tracker, or for the HOAP-2's `sendseq`.

A tracker's file is what BeyondMimic and mjlab read: at 30 Hz and with no header, the root's x, y and z, its
quaternion x, y, z and w, and the joints in radians. A vendor file is written only of a run that is safe to
play on a physical robot.

examples:
  imitate export runs/squat --format tracker --out squat.csv
  imitate export runs/stand_on_robot --format hoap --out stand.csv

The joints are in MuJoCo's order, depth first from the base, and locked ones are left out. Both trainers
expect the G1 with 29 joints. The rows are the motion that the accepted trial was to make, so they begin and
end in the stance, and may be slower than the teacher. A run whose motion.csv was edited is refused.

A vendor file uses the run's own calibration unless you give --calibration. It has no field for the head or
the hands. If its run had a load or feedback, `imitate play` refuses the file on a physical robot; play the
run itself.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from imitation_ros.outputs import require_output
from imitation_ros.runs.layout import EXPORT_FORMATS


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("folder", type=Path, metavar="RUN", help="a run folder, or a sequence file")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the file to write")
    parser.add_argument("--format", choices=EXPORT_FORMATS, help="(default: hoap for a HOAP-2, else tracker)")
    parser.add_argument(
        "--calibration", default="", metavar="YAML", help="your HOAP-2's pulse factors (default: the run's)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def run(args: Namespace) -> int:
    """Write the file."""
    from imitation_ros.robot.payloads import describe_payloads
    from imitation_ros.runs.playback.export import export_run
    from imitation_ros.runs.playback.open_loop import open_loop_verdict
    from imitation_ros.runs.rehearsal import open_run
    from imitation_ros.runs.summary_text import clearance_line, left_out_lines
    from imitation_ros.runs.tracker_file import TRACKER_HZ, tracker_joints

    require_output(args.out, True, [args.folder])  # a sequence file is no file of its run
    folder = open_run(args.folder, print)
    motion, robot = folder.motion(), folder.robot()
    _, format_name, rows = export_run(folder, args.out, args.format, args.calibration, args.overwrite)
    if format_name == "hoap":
        print(f"wrote {args.out}: {rows} rows of 1 ms, beginning at the stance")
        print(open_loop_verdict(folder, motion))
    else:
        print(f"wrote {args.out}: {rows} rows at {TRACKER_HZ} Hz, from the stance and back to it")
        print(f"Its columns are the pose of {robot.base}, then {', '.join(tracker_joints(robot))}.")
    if payloads := folder.payloads():
        print(
            f"It was learned with a load of {describe_payloads(payloads)}. Without that the robot may fall."
        )
    print("\n".join([*left_out_lines(folder.summary), clearance_line(folder)]))
    return 0
