"""Check an OP3, a G1 or the like without moving it, and give the remedy for whatever is wrong.

On a bus, let the robot stand or kneel with its soles flat. The servos get their power, and stay as limp as
they were. A Unitree robot may hang, and gets no command.

examples:
  imitate probe --robot op3 --port /dev/ttyUSB0
  imitate probe --robot op3 --port /dev/ttyUSB0 --calibration offset.yaml
  imitate probe --robot g1 --interface enp3s0

An upright robot cannot show that its inertial unit has both forward and left reversed. So tip it by hand,
probe again, and see that the lean agrees. The probe names the file of joint offsets that it found, and every
servo that does not protect itself from heat.

Exit status: 0 fit to be armed, 1 not, 2 the port or a file cannot be used.
"""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing

from imitation_ros.commands import _link
from imitation_ros.hardware.findings import Finding

configure = _link.configure


def _findings(args: Namespace) -> Iterator[Finding]:
    robot, address = _link.located(args)
    if address:
        from imitation_ros.hardware.unitree.network import Network
        from imitation_ros.hardware.unitree.probe import findings

        with closing(Network(address)) as network:
            yield from findings(robot, network)
    else:
        from imitation_ros.hardware.dynamixel.probe import Probe

        yield from Probe(*_link.connection(args, robot)).findings()


def run(args: Namespace) -> int:
    """Print a line for each finding, and under it any problems."""
    fit = True
    for finding in _findings(args):
        print(f"{'FAULT' if finding.problems else 'ok':6}{finding.subject}: {finding.found}", flush=True)
        for problem in finding.problems:
            print(f"{'':8}{problem}.")
            fit = False
    print("The robot is fit to be armed." if fit else "Fix that, and probe again.")
    return 0 if fit else 1
