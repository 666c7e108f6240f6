"""What a wheel holds, and that it works away from the checkout."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from made_runs import make_run

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = ("imitation_ros", "config", "launch", "urdf", "resource")
KEYS = {
    "trimesh": "python3-trimesh-pip",
    "PIL": "python3-pil",
    "pybullet": "python3-pybullet-pip",
    "rosbags": "python3-rosbags-pip",
}
WITHOUT_A_KEY = {"c3d", "daqp", "pydantic"}  # rosdep's key for pydantic gives version 1 on Ubuntu 24.04
OPTIONAL = {"mocap4r2_msgs", "distributed", "cyclonedds", "av", "ai_edge_litert"}


def files(folder):
    return {p.relative_to(folder) for p in folder.rglob("*") if p.is_file() and "__pycache__" not in p.parts}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Where pip has installed a wheel of a copy of the sources, without a network."""
    source, prefix = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("prefix")
    for name in SHIPPED:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.py", "setup.cfg", "package.xml"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-index", "--no-deps"]
    subprocess.run(
        [*pip, "wheel", *offline, "--no-build-isolation", "--use-pep517", "."], cwd=source, check=True
    )
    (wheel,) = source.glob("*.whl")
    subprocess.run(
        [*pip, "install", *offline, "--no-compile", "--ignore-installed", "--prefix", prefix, wheel],
        check=True,
    )
    return prefix


def test_every_file_comes_along(prefix):
    (package,) = prefix.glob("lib/*/site-packages/imitation_ros")
    assert files(package) == files(ROOT / "imitation_ros")
    for name in ("config", "launch", "urdf"):
        assert files(prefix / "share" / "imitation_ros" / name) == files(ROOT / name)
    assert (prefix / "share/ament_index/resource_index/packages/imitation_ros").is_file()


def test_the_installed_command_finds_its_own_files(prefix, tmp_path):
    (packages,) = prefix.glob("lib/*/site-packages")
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(packages)}, "check": True}
    subprocess.run([prefix / "bin" / "imitate", "report", make_run(tmp_path / "run", ()).path], **elsewhere)
    assert (tmp_path / "run" / "report.html").is_file()
    script = "from imitation_ros.robot.description import load_robot; print(load_robot().urdf.path.resolve())"
    found = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, **elsewhere).stdout
    assert Path(found.strip()).is_relative_to(prefix.resolve())


def test_package_xml_names_every_import():
    imported = set()
    for path in (ROOT / "imitation_ros").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
                imported |= {name.partition(".")[0] for name in names}
    declared = {element.text for element in ElementTree.parse(ROOT / "package.xml").iter("exec_depend")}
    ours = {"imitation_ros", *sys.stdlib_module_names, *OPTIONAL}
    missing = {name for name in imported - ours if not {name, f"python3-{name}", KEYS.get(name)} & declared}
    assert missing == WITHOUT_A_KEY
