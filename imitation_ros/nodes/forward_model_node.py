"""Learns the robot's masses and dynamics from the trials so far."""

from std_msgs.msg import Float64MultiArray
from std_srvs.srv import Trigger

from imitation_ros.imitation.experience import Experience, LearnerSettings
from imitation_ros.imitation.paper.model import PaperModel
from imitation_ros.imitation.paper.settings import PaperSettings
from imitation_ros.imitation.trial import Trial
from imitation_ros.nodes.messages import HISTORY, Outbox, from_bundle
from imitation_ros.nodes.process import StackNode
from imitation_ros.nodes.task import Task


class ForwardModelNode(StackNode):
    """A model's id is the number of trials that it was fitted to."""

    def __init__(self) -> None:
        super().__init__()
        settings, self._model = self.settings(LearnerSettings), Outbox(self, "forward_model/model")
        method, task, self._fitted = self.parameter("method", "default"), Task(self), -1
        self._experience = (
            PaperModel(task.paper_latent(self.robot), PaperSettings(settings.seed))
            if method == "paper"
            else Experience(self.robot, task.space, settings)
        )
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
            self._model.send(self._experience.fit().to_arrays(), id=self._fitted)
        response.success, response.message = True, str(self._fitted)
        return response
