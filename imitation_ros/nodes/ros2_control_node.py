"""The backend for any robot or simulator behind ros2_control's stock controllers."""

from typing import Any

from rcl_interfaces.srv import GetParameters
from rclpy.exceptions import NameValidationException
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Float64MultiArray

from imitation_ros.arrays import Array
from imitation_ros.control.states import ARMED
from imitation_ros.errors import ImitationError, InputError
from imitation_ros.hardware.ros2_control.device import Ros2ControlDevice, Ros2ControlSettings
from imitation_ros.nodes.hardware_backend import HardwareBackend
from imitation_ros.nodes.messages import doubles, from_stamp, imu_values
from imitation_ros.nodes.process import deliver_waiting

_ASK_S = 0.25  # between requests to the controller, while the robot is not armed
_OWN_TOPICS = ("joint_states", "imu", "foot_pressure", "joint_commands")


class Ros2ControlNode(HardwareBackend):
    """Hands the broadcasters' messages to the device, and its commands to the controller."""

    def __init__(self) -> None:
        super().__init__()
        self._request: Any = None
        self.every(_ASK_S, self._ask_controller)

    def open_device(self) -> Ros2ControlDevice:
        """Subscribe to the robot's topics. Best effort is compatible with any publisher."""
        self._settings = settings = self.settings(Ros2ControlSettings)
        self._device = Ros2ControlDevice(self.robot, settings, self._send)
        inputs = [
            (JointState, settings.resolve(settings.joint_states_topic), self._on_joint_states),
            (Imu, settings.resolve(settings.imu_topic), self._on_imu),
        ]
        if self.robot.pad_names:
            inputs += [(JointState, settings.resolve(settings.foot_pressure_topic), self._on_foot_pressure)]
        if shared := {topic for _, topic, _ in inputs} & set(map(self.resolve_topic_name, _OWN_TOPICS)):
            raise InputError(f"{min(shared)} is the robot's topic and ours too; choose another --namespace")
        commands, controller = map(settings.resolve, (settings.commands_topic, settings.controller))
        try:
            self._inputs = [self.create_subscription(*each, qos_profile_sensor_data) for each in inputs]
            self._output = self.create_publisher(Float64MultiArray, commands, 1)
            self._joints_query = self.create_client(GetParameters, f"{controller}/get_parameters")
        except NameValidationException as error:
            raise InputError(" ".join(str(error).split())) from error
        return self._device

    def _send(self, positions: Array) -> None:
        self._output.publish(Float64MultiArray(data=doubles(positions)))

    def _on_joint_states(self, message: Any) -> None:
        stamp = from_stamp(message.header.stamp)
        self._device.on_joint_states(stamp, message.name, message.position, message.velocity, message.effort)

    def _on_imu(self, message: Any) -> None:
        self._device.on_imu(from_stamp(message.header.stamp), imu_values(message))

    def _on_foot_pressure(self, message: Any) -> None:
        self._device.on_foot_pressure(from_stamp(message.header.stamp), message.name, message.effort)

    def _ask_controller(self) -> None:
        """Ask repeatedly, since the controller may be reloaded with its joints in another order."""
        if self.loop.state not in ARMED and self._joints_query.service_is_ready():
            if self._request and not self._request.done():
                self._joints_query.remove_pending_request(self._request)
            self._request = self._joints_query.call_async(GetParameters.Request(names=["joints"]))
            self._request.add_done_callback(self._on_answer)

    def _on_answer(self, request: Any) -> None:
        values = request.result().values
        if self._output.get_subscription_count() and not self._device.enabled:
            if values and values[0].string_array_value:
                self._device.on_controller(values[0].string_array_value)
            else:
                self._device.lose_controller(f"{self._joints_query.srv_name} gives no parameter `joints`")

    def starting(self) -> bool:
        """True until a message has come on every topic."""
        return bool(self._device.missing())

    def drive(self) -> None:
        """The joint states are taken first, so that the other topics are at least as new."""
        deliver_waiting(*self._inputs)
        if not self._output.get_subscription_count():
            self._device.lose_controller(f"no controller listens on {self._output.topic_name}")
        super().drive()

    def arm(self) -> None:
        """Arm, unless another node commands the controller, or another robot's would obey too."""
        controller = self._settings.controller.rpartition("/")[2]
        listeners = self.get_subscriptions_info_by_topic(self._output.topic_name)
        if sum(listener.node_name == controller for listener in listeners) > 1:
            raise ImitationError(
                f"several controllers listen on {self._output.topic_name}; "
                "give each robot's controllers a namespace of their own"
            )
        if self.count_publishers(self._output.topic_name) > 1:
            raise ImitationError(f"another node publishes on {self._output.topic_name}")
        super().arm()
