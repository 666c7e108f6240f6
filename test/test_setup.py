"""The manual's ways to install, from a fresh clone. They download for minutes, so they run on request."""

import shutil
import subprocess

import pytest
from manual import ROOT, SET_UP, blocks

pytestmark = [pytest.mark.set_up, pytest.mark.timeout(390)]
NO_COMPILER = "export CC=false CXX=false"


@pytest.mark.parametrize("block", blocks(SET_UP, "sh"), ids=lambda block: block.split()[0])
def test_what_is_installed_learns_outside_the_checkout(block, shared, tmp_path):
    if not shutil.which(program := block.split()[0]):
        pytest.skip(f"needs {program}")
    subprocess.run(["git", "clone", "--quiet", ROOT, clone := tmp_path / "clone"], check=True)
    subprocess.run(["bash", "-ec", f"{NO_COMPILER}\n{block}"], cwd=clone, check=True)
    (imitate,) = clone.glob("*/bin/imitate")
    subprocess.run([imitate, "example", "stand.bvh"], cwd=tmp_path, check=True)
    for clip in ("stand.bvh", shared / "video" / "squat.mp4"):
        subprocess.run([imitate, "learn", clip, "--end", "3", "--flawed", "0"], cwd=tmp_path, check=True)
    assert len(list(tmp_path.glob("runs/*/report.html"))) == 2
