"""Packaging for both pip and colcon."""

from pathlib import Path

from setuptools import find_packages, setup

NAME = "imitation_ros"
NODES = sorted(path.stem.removesuffix("_node") for path in Path(NAME, "nodes").glob("*_node.py"))
SHARED = [path for top in ("config", "launch", "urdf") for path in sorted(Path(top).rglob("*.*"))]

setup(
    name=NAME,
    version="0.1.0",
    description="Teach a humanoid a human's motion from motion capture, without falling",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["py.typed", "**/*.html", "**/*.css", "**/*.js"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *((f"share/{NAME}/{path.parent}", [str(path)]) for path in SHARED if path.suffix != ".pyc"),
    ],
    install_requires=[
        "c3d>=0.6",
        "daqp>=0.7",
        "fast-simplification>=0.1.7",
        "jinja2>=3.1",
        "matplotlib>=3.6",
        "numpy>=1.26",
        "pillow>=10.1",
        "pin>=2.7",
        "pybullet>=3.2.5",
        "pycollada>=0.8",
        "pydantic>=2.6",
        "pyserial>=3.5",
        "pyyaml>=6",
        "rosbags>=0.11",
        "scipy>=1.11",
        "tqdm>=4.66",
        "trimesh>=4.6",
        "xacro>=2.0",
    ],
    extras_require={
        "ros": ["ros-jazzy-rclpy[fastrtps]==7.1.6", "ros-jazzy-common-interfaces==5.3.6"],
        "unitree": ["cyclonedds>=11.0.1"],
        "video": ["ai-edge-litert>=2.4", "av>=18,<19"],  # 19 has dropped `metadata_errors`
        "cluster": ["distributed>=2024.1"],
        "dev": [
            "colcon-ros",
            "distributed",
            "dynamixel-sdk>=4.1",
            "gmr",
            "hypothesis",
            "mujoco",
            "mypy",
            "osrf-pycommon",
            "playwright",
            "pytest",
            "pytest-timeout",
            "pytest-xdist",
            "ruff",
            "setuptools",
            "types-PyYAML",
            "wheel",
        ],
        "benchmarks": ["cma", "GPy", "pin-pink"],
    },
    entry_points={
        "console_scripts": [
            f"imitate = {NAME}.cli:main",
            *(f"{node}_node = {NAME}.nodes.entry:main" for node in NODES),
        ]
    },
    zip_safe=False,
)
