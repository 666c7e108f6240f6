"""Draws a run for rviz2: markers of the whole scene, the floating base's transform, and a clock."""

import time
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np
from geometry_msgs.msg import Point32, PointStamped, PolygonStamped, TransformStamped
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header
from visualization_msgs.msg import Marker, MarkerArray

from imitation_ros.arrays import Array
from imitation_ros.balance.targets import KNOT_S
from imitation_ros.control.states import State
from imitation_ros.mocap.kinematics import about_axis
from imitation_ros.nodes import scene_markers as draw
from imitation_ros.nodes.messages import NANOSECONDS, to_stamp
from imitation_ros.nodes.process import StackNode
from imitation_ros.nodes.run_monitor import RunMonitor
from imitation_ros.nodes.sample_publisher import FIXED_FRAME
from imitation_ros.report.scene.figure import robot_figure
from imitation_ros.report.scene.footing import Footing
from imitation_ros.report.scene.replay import posed_links
from imitation_ros.report.scene.teacher import mannequin
from imitation_ros.report.scene.trail import Trail
from imitation_ros.robot.kinematics import ROOT, Kinematics

LAYERS = ("robot", "reference", "teacher", "balance", "footsteps", "status")
_FRAME_S, _REPEAT_S = 0.02, 0.5  # between polls for a new sample, and between frames when none comes
_VIEWER_S = 20.0  # the longest that the first trial waits for rviz2 to open
_BESIDE = 0.85  # robot heights from the robot to its teacher
_GHOST, _SKIN = (0.45, 0.9, 0.6, 0.25), 0.002  # its colour, and the metres by which it is larger


def _on_floor(configuration: Array) -> Array:
    """(4, 4) the root's place and heading, without its height and its attitude."""
    forward, transform = Rotation.from_quat(configuration[3:ROOT]).apply([1, 0, 0]), np.eye(4)
    transform[:3, :3], transform[:2, 3] = about_axis(2, np.arctan2(forward[1], forward[0])), configuration[:2]
    return transform


class DisplayNode(StackNode):
    """Shows the newest sample, and skips those that it has no time for."""

    def __init__(self) -> None:
        super().__init__()
        self._kinematics, figure = Kinematics(self.robot), robot_figure(self.robot)
        self._leg = self._kinematics.leg_length
        self._height = figure.top(posed_links(self._kinematics, self._kinematics.stance[None]))
        self._robot = draw.FigureMarkers("robot", figure, grown=-_SKIN)  # inside rviz's own RobotModel
        self._ghost = draw.FigureMarkers("reference", figure, _GHOST, _SKIN)
        self._monitor = RunMonitor(self, self._kinematics)
        self._layers = {layer: self.create_publisher(MarkerArray, f"scene/{layer}", 1) for layer in LAYERS}
        self._trail, self._trail_began = Trail(self._kinematics), 0
        self._dcm = self.create_publisher(PointStamped, "dcm", 1)
        self._support = self.create_publisher(PolygonStamped, "support_polygon", 1)
        self._clock_topic = self.create_publisher(Clock, "scene/clock", 1)
        self._tf: Any = None
        if find_spec("tf2_msgs"):
            from tf2_msgs.msg import TFMessage

            self._tf = self.create_publisher(TFMessage, "tf", 100)
        self._start, self._started = np.eye(4), 0  # where the trial began, and its first stamp
        self._capture_scale = np.inf
        self._drawn, self._drawn_at = -1, 0.0
        self.every(_FRAME_S, self._draw)

    def work(self) -> int:
        """Let the trials begin once something shows our markers."""
        self.spin_until(self._layers["status"].get_subscription_count, _VIEWER_S)
        self._monitor.listen_to_commands()
        return super().work()

    def _draw(self) -> None:
        monitor = self._monitor
        if monitor.stamp == self._drawn and time.monotonic() < self._drawn_at + _REPEAT_S:
            return
        self._drawn, self._drawn_at, configuration = monitor.stamp, time.monotonic(), monitor.configuration()
        self._broadcast(configuration)
        if monitor.reference and (monitor.first_stamp != self._started or monitor.state == State.READY):
            # A real robot begins each trial wherever the last one left it.
            self._started, planned = monitor.first_stamp, monitor.reference.configurations[0]
            self._start = _on_floor(configuration) @ np.linalg.inv(_on_floor(planned))
        links, frame = posed_links(self._kinematics, configuration[None]), self._teacher_frame()
        footing = Footing.of(self._kinematics, links, monitor.pressures[None])
        self._follow_balance(configuration, footing)
        layers = {
            "robot": lambda: self._robot.at(links[0]),
            "reference": lambda: self._reference(configuration),
            "teacher": lambda: self._teacher(frame),
            "balance": lambda: draw.footing_markers(footing, self._leg),
            "footsteps": lambda: draw.footstep_markers(self._trail, self.robot.feet[0].size, self._leg),
            "status": lambda: self._status(configuration, frame),
        }
        for layer, markers in layers.items():
            if self._layers[layer].get_subscription_count():
                self._layers[layer].publish(MarkerArray(markers=markers()))

    def _follow_balance(self, configuration: Array, footing: Footing) -> None:
        """Keep the footsteps up to date, and publish the DCM and the support polygon."""
        monitor, trail = self._monitor, self._trail
        trail.update(monitor.stamp / NANOSECONDS, configuration)
        if monitor.first_stamp not in (0, self._trail_began) and monitor.stamp >= monitor.first_stamp:
            self._trail_began = monitor.first_stamp
            trail.begin(monitor.plan())
        header = Header(stamp=to_stamp(monitor.stamp), frame_id=FIXED_FRAME)
        dcm, support = PointStamped(header=header), PolygonStamped(header=header)
        dcm.point.x, dcm.point.y = trail.dcm.tolist()
        corners = footing.polygon[0][np.isfinite(footing.polygon[0, :, 0])].tolist()
        support.polygon.points = [Point32(x=x, y=y) for x, y in dict.fromkeys(map(tuple, corners))]
        self._dcm.publish(dcm)
        self._support.publish(support)

    def _broadcast(self, configuration: Array) -> None:
        if self._monitor.stamp:
            self._clock_topic.publish(Clock(clock=to_stamp(self._monitor.stamp)))
        if self._tf and self._monitor.stamp:
            base = TransformStamped(child_frame_id=self.robot.urdf.root)
            base.header.frame_id, base.header.stamp = FIXED_FRAME, to_stamp(self._monitor.stamp)
            at, turn = base.transform.translation, base.transform.rotation
            at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w = configuration[:ROOT].tolist()
            self._tf.publish(self._tf.msg_type(transforms=[base]))

    def _teacher_frame(self) -> int:
        """The frame that is being imitated: the first in the lead-in and in babbling, the last afterwards."""
        teacher, reference = self._monitor.teacher, self._monitor.reference
        if not (teacher and reference and (inside := np.isfinite(reference.targets.teacher_times)).any()):
            return 0
        targets = reference.targets
        second = np.interp(self._monitor.trial_time(), targets.times[inside], targets.teacher_times[inside])
        return min(round(float(second) * teacher.rate), len(teacher.points) - 1)

    def _reference(self, configuration: Array) -> list[Marker]:
        """The reference or, with no coach, the commanded angles on the robot's own root."""
        monitor, now = self._monitor, self._monitor.trial_time()
        if monitor.reference:
            knots = monitor.reference.configurations
            wanted = knots[np.clip([round(now / KNOT_S)], 0, len(knots) - 1)]
            return self._ghost.at(self._start @ posed_links(self._kinematics, wanted)[0])
        if monitor.commanded:
            wanted = np.c_[configuration[None, :ROOT], monitor.commanded.at(np.array([now]))]
            return self._ghost.at(posed_links(self._kinematics, wanted)[0])
        return []

    @cached_property
    def _mannequin(self) -> tuple[draw.FigureMarkers, Array]:
        assert self._monitor.teacher
        figure, transforms = mannequin(self._monitor.teacher.points)
        return draw.FigureMarkers("skeleton", figure), transforms

    def _teacher(self, frame: int) -> list[Marker]:
        beside = self._start.copy()
        beside[:3, 3] -= _BESIDE * self._height * beside[:3, 1]
        if teacher := self._monitor.teacher:
            skeleton, transforms = self._mannequin
            markers, points = skeleton.at(beside @ transforms[frame]), teacher.markers[frame]
        else:
            markers, points = [], self._monitor.captured()
            if len(points) > 1 and (tallness := np.ptp(points[:, 2])):
                # The units are the capture system's, so the tallest that the person has been sets the scale.
                self._capture_scale = min(self._capture_scale, self._height / tallness)
                points = (
                    points - np.r_[points[:, :2].mean(axis=0), points[:, 2].min()]
                ) * self._capture_scale
        return [*markers, draw.dots("markers", points @ beside[:3, :3].T + beside[:3, 3], self._leg)]

    def _status(self, configuration: Array, frame: int) -> list[Marker]:
        monitor, above = self._monitor, np.r_[configuration[:2], 1.3 * self._height]
        text = monitor.progress or monitor.state or self.robot.name
        markers = [
            draw.label(
                "trial", text, above, self._leg, draw.RED if monitor.state == State.FALLEN else draw.WHITE
            )
        ]
        if monitor.certainties is not None:
            corner = above + self._height * np.r_[0, _BESIDE, -0.4]
            certainty = monitor.certainties[min(frame, len(monitor.certainties) - 1)]
            markers += draw.certainty_markers(certainty, corner, self._leg)
        return markers
