"""The entry point of every node executable that colcon or pip installs."""

import signal
import sys
from importlib import import_module
from pathlib import Path


def main() -> None:
    """Run the node that this executable is named after."""
    # A launch may end while the node is still importing, and that is no reason for a traceback.
    handler = signal.signal(signal.SIGINT, lambda *_: sys.exit(0))
    module = import_module(f"imitation_ros.nodes.{Path(sys.argv[0]).stem}")
    signal.signal(signal.SIGINT, handler)
    module.main()
