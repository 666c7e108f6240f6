import runpy

import pytest

from imitation_ros.bringup import learn_options, mirror_graph
from imitation_ros.resources import share_path

pytest.importorskip("launch_ros", reason="needs launch_ros, which only a ROS installation has")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("imitate", (learn_options.CLIP, *learn_options.LEARN_OPTIONS)),
        ("mirror", (mirror_graph.CLIP, *mirror_graph.MIRROR_OPTIONS)),
    ],
)
def test_a_launch_file_declares_every_option_of_its_command(name, options):
    launch_file = runpy.run_path(str(share_path("launch", f"{name}.launch.py")))
    arguments = launch_file["generate_launch_description"]().get_launch_arguments()
    assert [argument.name for argument in arguments] == [option.name for option in options]
    assert all(argument.description and argument.default_value is not None for argument in arguments)
