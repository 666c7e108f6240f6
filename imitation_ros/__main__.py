"""`python -m imitation_ros` is `imitate`."""

import sys

from imitation_ros.cli import main

sys.exit(main())
