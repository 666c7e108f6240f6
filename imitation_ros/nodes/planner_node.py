"""Plans the next trial, or babbles, as the coach requests."""

from std_srvs.srv import Trigger

from imitation_ros.imitation.experience import Knowledge
from imitation_ros.imitation.paper.exploration import PaperPlanner
from imitation_ros.imitation.paper.settings import PaperSettings
from imitation_ros.imitation.planner import Planner, PlannerSettings, Request
from imitation_ros.nodes.messages import Inbox, Outbox
from imitation_ros.nodes.process import StackNode
from imitation_ros.nodes.task import Task


class PlannerNode(StackNode):
    """A request's id is its trial's number. It names the model that it is to be planned with."""

    def __init__(self) -> None:
        super().__init__()
        settings, self._attempt = self.settings(PlannerSettings), Outbox(self, "plan/attempt")
        self._request, self._model = Inbox(self, "plan/request"), Inbox(self, "forward_model/model")
        method, task, self._planned = self.parameter("method", "default"), Task(self), -1
        self._planner = (
            PaperPlanner(task.paper_latent(self.robot), PaperSettings(settings.seed))
            if method == "paper"
            else Planner(self.robot, task.space, settings)
        )
        self.create_service(Trigger, "planner/plan", self._plan)

    def _plan(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        request, model = self._request.arrays, self._model.arrays
        if request and model and request["model"] == self._model.id and self._request.id != self._planned:
            self._planned = self._request.id
            attempt = self._planner.propose(
                Request.from_arrays(request), Knowledge.from_arrays(model), self._planned
            )
            self._attempt.send(attempt.to_arrays(), id=self._planned)
        response.success, response.message = self._planned == self._request.id > 0, str(self._planned)
        return response
