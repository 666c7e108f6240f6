"""The messages in which a capture system sends its markers."""

import sys
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
from geometry_msgs.msg import Point
from rclpy.serialization import serialize_message
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import UVCoordinate

from imitation_ros.errors import InputError
from imitation_ros.nodes.messages import to_stamp
from imitation_ros.nodes.mirror_messages import MOCAP4R2, MarkerWriter, from_marker_array, reader_of


def test_markers_survive_a_message_and_a_lost_one_reads_as_zeros():
    message = MarkerWriter(("a", "b")).write(np.array([[1.0, 2, 3], [np.nan] * 3]), to_stamp(7))
    assert from_marker_array(serialize_message(message)) == ({"a": (1, 2, 3), "b": (0, 0, 0)}, to_stamp(7))
    message.markers[0].text = "label"
    assert list(from_marker_array(serialize_message(message))[0]) == ["label", "b"]


def test_markers_are_read_whatever_else_rclpy_has_written_into_them():
    generator = np.random.default_rng(0)

    def some(make):
        return [make() for _ in range(generator.integers(4))]

    def word():
        return "".join(some(lambda: generator.choice(["a", "é", "膝"])))

    for _ in range(30):
        positions = generator.normal(size=(6, 3))
        message = MarkerWriter(tuple(f"{word()}{k}" for k in range(6))).write(
            positions, to_stamp(3 * 10**9 + 7)
        )
        for index, marker in enumerate(message.markers):
            marker.header.frame_id, marker.texture.header.frame_id, marker.texture.format = (
                word(),
                word(),
                word(),
            )
            marker.texture_resource, marker.mesh_resource, marker.mesh_file.filename = word(), word(), word()
            marker.points, marker.colors, marker.uv_coordinates = (
                some(Point),
                some(ColorRGBA),
                some(UVCoordinate),
            )
            marker.texture.data, marker.mesh_file.data = some(lambda: 255), some(lambda: 255)
            marker.text = f"{word()}{index}" * (index % 2)
        frame, stamp = from_marker_array(serialize_message(message))
        assert list(frame) == [marker.text or marker.ns for marker in message.markers]
        assert np.array_equal(list(frame.values()), positions) and stamp == to_stamp(3 * 10**9 + 7)


def test_mocap4r2_markers_are_read_where_the_package_is_and_asked_for_where_not(monkeypatch):
    monkeypatch.setitem(sys.modules, "mocap4r2_msgs.msg", None)
    with pytest.raises(InputError, match="source a workspace"):
        reader_of(MOCAP4R2)
    with pytest.raises(InputError, match="must be visualization_msgs"):
        reader_of("std_msgs/msg/String")
    stand_in = ModuleType("mocap4r2_msgs.msg")
    stand_in.Markers = SimpleNamespace
    monkeypatch.setitem(sys.modules, stand_in.__name__, stand_in)
    kind, read = reader_of(MOCAP4R2)

    def message(names):
        markers = [
            SimpleNamespace(marker_name=name, marker_index=k, translation=Point(x=float(k)))
            for k, name in enumerate(names)
        ]
        return kind(header=SimpleNamespace(stamp=5), markers=markers)

    assert read(message(["LASI", ""])) == ({"LASI": (0, 0, 0)}, 5)
    two_people = read(message(["LASI", "RASI", "LASI", "RASI"]))[0]
    assert {name: at[0] for name, at in two_people.items()} == {
        "1:LASI": 0,
        "1:RASI": 1,
        "2:LASI": 2,
        "2:RASI": 3,
    }
    with pytest.raises(InputError, match="give --labels"):
        read(message(["", ""]))
    assert reader_of(MOCAP4R2, ["LASI", "RASI"])[1](message(["", ""]))[0]["RASI"] == (1, 0, 0)
