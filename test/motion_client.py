"""A caller of `imitate serve` that knows only rclpy and standard messages."""

import json
import os
import secrets
import time
from unittest.mock import patch

import rclpy
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_srvs.srv import Trigger

PATIENCE_S = 90


class MotionClient:
    """`statuses` and `results` hold each message's values, with its word and when it came."""

    def __init__(self, namespace):
        self._context, self._clients, self.statuses, self.results = rclpy.Context(), {}, [], []
        with patch.dict(os.environ, ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST"):
            rclpy.init(args=[], context=self._context, signal_handler_options=rclpy.SignalHandlerOptions.NO)
            name = f"caller_{secrets.token_hex(2)}"
            self.node = rclpy.create_node(name, namespace=namespace, context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self.listen("motions/status", self.statuses)
        self.listen("motions/result", self.results)

    def listen(self, topic, heard):
        def take(message):
            values = {pair.key: pair.value for pair in message.values}
            heard.append(values | {"word": message.message, "at": time.monotonic()})

        latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.node.create_subscription(DiagnosticStatus, topic, take, latched)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not (found := condition()):
            assert time.monotonic() < deadline, (self.statuses[-1:], self.results)
            self._executor.spin_once(0.01)
        return found

    def service(self, name):
        if name not in self._clients:
            self._clients[name] = self.node.create_client(Trigger, name)
            self.until(self._clients[name].service_is_ready)
        return self._clients[name]

    def call(self, name):
        future = self.service(name).call_async(Trigger.Request())
        self.until(future.done)
        return future.result()

    def names(self):
        return json.loads(self.call("motions/list").message)

    def play(self, name):
        """The number of the request."""
        response = self.call(f"motions/play/{name}")
        assert response.success, response.message
        return response.message

    def progress(self, request, seconds=0.0):
        def reached(status):
            playing = (status.get("request"), status["word"]) == (request, "playing")
            return playing and float(status["elapsed_s"]) >= seconds

        return self.until(lambda: next(filter(reached, self.statuses), None))

    def result(self, request):
        return self.until(lambda: next((r for r in self.results if r["request"] == request), None))

    def __enter__(self):
        self.until(lambda: self.statuses)
        return self

    def __exit__(self, *_):
        self.node.destroy_node()
        rclpy.shutdown(context=self._context, uninstall_handlers=False)
