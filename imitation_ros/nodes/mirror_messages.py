"""Frames of named points as ROS messages, and back."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.publisher import Publisher
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from visualization_msgs.msg import Marker, MarkerArray

from imitation_ros.arrays import Array
from imitation_ros.errors import InputError
from imitation_ros.mocap.watcher import Frame
from imitation_ros.nodes.process import StackNode

MARKER_ARRAY, MOCAP4R2 = "visualization_msgs/msg/MarkerArray", "mocap4r2_msgs/msg/Markers"
CAPTURE_FRAME = "mocap"
_MATCHING_S = 0.3  # for the mirror to discover a publisher that has discovered it
_DIAMETER = 0.04  # m, in a display
# A Marker's bytes as one flat message, which rosbags reads in a quarter of the time that rclpy takes.
_FLAT_MARKER = """
int32 sec
uint32 nanosec
string frame_id
string ns
int32 id
int32 type
int32 action
float64 x
float64 y
float64 z
float64[10] orientation_scale_color_lifetime
bool frame_locked
geometry_msgs/Point[] points
std_msgs/ColorRGBA[] colors
string texture_resource
int32 texture_sec
uint32 texture_nanosec
string texture_frame_id
string texture_format
uint8[] texture_data
visualization_msgs/UVCoordinate[] uv_coordinates
string text
string mesh_resource
string mesh_filename
uint8[] mesh_data
bool mesh_use_embedded_materials
"""
_FLAT_ARRAY, _TYPES = "flat/msg/MarkerArray", get_typestore(Stores.ROS2_JAZZY)
_TYPES.register(
    get_types_from_msg(_FLAT_MARKER, "flat/msg/Marker")
    | get_types_from_msg("flat/Marker[] markers", _FLAT_ARRAY)
)


def from_marker_array(serialized: bytes) -> tuple[Frame, Time]:
    """The points and their stamp. A marker's name is its `text`, or else its `ns`; a deleted one is lost."""
    message: Any = _TYPES.deserialize_cdr(serialized, _FLAT_ARRAY)
    frame, sec, nanosec = {}, 0, 0
    for marker in message.markers:
        if name := marker.text or marker.ns:
            frame[name] = (marker.x, marker.y, marker.z) if marker.action == Marker.ADD else (0.0, 0.0, 0.0)
            sec, nanosec = marker.sec, marker.nanosec
    return frame, Time(sec=sec, nanosec=nanosec)


class Mocap4r2Reader:
    """Reads `mocap4r2_msgs/Markers` as its drivers send them.

    Those of Qualisys and OptiTrack give indices, which `labels` name. Vicon's gives each subject's markers in
    turn, with no prefix; if a name repeats, or `numbered` asks for it, the subjects become `1:`, `2:`....
    """

    def __init__(self, labels: Sequence[str] = (), numbered: bool = False) -> None:
        self._labels, self._numbered = dict(enumerate(labels)), numbered

    def __call__(self, message: Any) -> tuple[Frame, Time]:
        """The points and their stamp. Raises InputError if they have neither names nor labels."""
        subjects: list[dict[str, tuple[float, float, float]]] = [{}]
        for marker in message.markers:
            if name := marker.marker_name or self._labels.get(marker.marker_index):
                subjects += [{}] * (name in subjects[-1])
                subjects[-1][name] = marker.translation.x, marker.translation.y, marker.translation.z
        if message.markers and not subjects[0] and not self._labels:
            raise InputError(
                "the markers come with indices and no names; give --labels, with a capture from the same "
                "system or a text file of the names in their order"
            )
        if len(subjects) == 1 and not self._numbered:
            return subjects[0], message.header.stamp
        frame = {f"{k}:{name}": at for k, own in enumerate(subjects, 1) for name, at in own.items()}
        return frame, message.header.stamp


def reader_of(
    type_name: str, labels: Sequence[str] = (), subject: str = ""
) -> tuple[type, Callable[[Any], tuple[Frame, Time]]]:
    """The message class of that name, and its reader, which takes a `MarkerArray` as bytes.

    Raises:
        InputError: It is neither of the two types.
    """
    if type_name == MARKER_ARRAY:
        _TYPES.get_msgdef(_FLAT_ARRAY)  # compiles the reader, which the first frame has no time for
        return MarkerArray, from_marker_array
    if type_name != MOCAP4R2:
        raise InputError(f"the markers come as {type_name}; they must be {MARKER_ARRAY} or {MOCAP4R2}")
    try:
        from mocap4r2_msgs.msg import Markers
    except ImportError as error:
        raise InputError(
            f"the markers come as {MOCAP4R2}; source a workspace that has that package"
        ) from error
    return Markers, Mocap4r2Reader(labels, numbered=subject.isdecimal())


def wait_for_mirror(node: StackNode, markers: Publisher) -> None:
    """Run `node` until the mirror will hear its `markers`."""
    listeners = partial(node.get_subscriptions_info_by_topic, markers.topic_name)
    node.spin_until(lambda: any(listener.node_name == "mirror" for listener in listeners()))
    time.sleep(_MATCHING_S)


class MarkerWriter:
    """Fills one `MarkerArray` again and again, since making its markers takes longer than a frame lasts."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        self._message = MarkerArray(markers=[Marker(ns=name, type=Marker.SPHERE) for name in names])
        for marker in self._message.markers:
            marker.header.frame_id = CAPTURE_FRAME
            marker.scale.x = marker.scale.y = marker.scale.z = _DIAMETER
            marker.color.r = marker.color.g = marker.color.a = 1.0

    def write(self, positions: Array, stamp: Time) -> MarkerArray:
        """The message for `positions` (names, 3), in which NaN is lost."""
        rows = zip(np.isnan(positions.sum(axis=1)), np.nan_to_num(positions).tolist(), strict=True)
        for marker, (lost, position) in zip(self._message.markers, rows, strict=True):
            marker.header.stamp, marker.action = stamp, Marker.DELETE if lost else Marker.ADD
            marker.pose.position.x, marker.pose.position.y, marker.pose.position.z = position
        return self._message
