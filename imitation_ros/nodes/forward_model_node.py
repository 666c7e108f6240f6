"""Learns the robot's masses and dynamics from the trials so far."""

from std_msgs.msg import Float64MultiArray
from std_srvs.srv import Trigger

from imitation_ros.imitation.experience import Experience, LearnerSettings
from imitation_ros.imitation.trial import Trial
from imitation_ros.nodes.backend import RobotSettings
from imitation_ros.nodes.messages import HISTORY, LATCHED, from_bundle, to_bundle
from imitation_ros.nodes.process import StackNode, run_node
from imitation_ros.nodes.task import Task
from imitation_ros.robot.description import load_robot


class ForwardModelNode(StackNode):
    """A model's id is the number of trials that it was fitted to."""

    def __init__(self) -> None:
        super().__init__("forward_model")
        robot, settings = load_robot(self.settings(RobotSettings).robot), self.settings(LearnerSettings)
        self._model = self.create_publisher(Float64MultiArray, "forward_model/model", LATCHED)
        self._experience, self._fitted = Experience(robot, Task(self).space, settings), -1
        self._waiting: list[Trial] = []
        self.create_subscription(Float64MultiArray, "trials", self._on_trial, HISTORY)
        self.create_service(Trigger, "forward_model/fit", self._fit)

    def _on_trial(self, message: Float64MultiArray) -> None:
        self._waiting.append(Trial.from_arrays(from_bundle(message)))

    def _fit(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        while self._waiting:
            self._experience.add(self._waiting.pop(0))
        if self._fitted != len(self._experience):
            self._fitted = len(self._experience)
            self._model.publish(to_bundle({"id": self._fitted, **self._experience.fit().to_arrays()}))
        response.success, response.message = True, str(self._fitted)
        return response


def main() -> None:
    """Run the node."""
    run_node(ForwardModelNode)


if __name__ == "__main__":
    main()
