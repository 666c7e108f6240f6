"""Write an accepted run as the motion file that the vendor's `sendseq` plays.

examples:
  imitate export runs/stand --out stand.csv
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from imitation_ros.outputs import replacing, require_output
from imitation_ros.runs.layout import stored_files


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("folder", type=Path, metavar="RUN", help="a run folder of `imitate learn`")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the file to write")
    parser.add_argument("--format", default="hoap", choices=["hoap"], help="27 fields a row (the default)")
    parser.add_argument("--calibration", default="", metavar="YAML", help="your robot's own pulse factors")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def run(args: Namespace) -> int:
    """Write the file."""
    from imitation_ros.hardware.hoap2.calibration import calibration_file, load_calibration
    from imitation_ros.hardware.hoap2.vendor_file import VendorFile
    from imitation_ros.playback.open_loop import open_loop_verdict
    from imitation_ros.robot.payloads import describe_payloads
    from imitation_ros.runs.folder import RunFolder

    folder = RunFolder(args.folder)
    motion = folder.motion()
    rows = VendorFile.of(load_calibration(folder.robot(), args.calibration).encoders, motion)
    inputs = [*stored_files(args.folder), calibration_file(args.calibration)]
    require_output(args.out, args.overwrite, inputs)
    with replacing(args.out) as partial:
        partial.write_text(rows.text(), encoding="ascii", newline="\n")
    print(f"wrote {args.out}: {len(rows.counts)} rows of 1 ms, beginning at the stance")
    print(open_loop_verdict(folder, motion))
    if payloads := folder.payloads():
        print(
            f"It was learned with a load of {describe_payloads(payloads)}. Without that the robot may fall."
        )
    return 0
