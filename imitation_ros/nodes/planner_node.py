"""Plans the next trial, or babbles, as the coach requests."""

from std_msgs.msg import Float64MultiArray
from std_srvs.srv import Trigger

from imitation_ros.imitation.experience import Knowledge
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.nodes.backend import RobotSettings
from imitation_ros.nodes.messages import LATCHED, Inbox, to_bundle
from imitation_ros.nodes.process import StackNode, run_node
from imitation_ros.nodes.task import Task
from imitation_ros.robot.description import load_robot


class PlannerNode(StackNode):
    """A request's id is its trial's number. It names the model that it is to be planned with."""

    def __init__(self) -> None:
        super().__init__("planner")
        robot, settings = load_robot(self.settings(RobotSettings).robot), self.settings(PlannerSettings)
        self._request, self._model = Inbox(self, "plan/request"), Inbox(self, "forward_model/model")
        self._attempt = self.create_publisher(Float64MultiArray, "plan/attempt", LATCHED)
        self._planner, self._planned = Planner(robot, Task(self).space, settings), -1
        self.create_service(Trigger, "planner/plan", self._plan)

    def _plan(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        request, model = self._request.arrays, self._model.arrays
        if request and model and request["model"] == self._model.id and self._request.id != self._planned:
            self._planned = self._request.id
            attempt = self._planner.propose(
                Request.from_arrays(request), Knowledge.from_arrays(model), self._planned
            )
            self._attempt.publish(to_bundle({"id": self._planned, **attempt.to_arrays()}))
        response.success, response.message = self._planned == self._request.id > 0, str(self._planned)
        return response


def main() -> None:
    """Run the node."""
    run_node(PlannerNode)


if __name__ == "__main__":
    main()
