"""The priors and the evidence that the paper leaves to be set by hand."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PaperSettings:
    """A pair holds standard deviations along a principal component (rad) and of the sway (leg lengths).

    Attributes:
        bootstrap: The trials before the first model: the copy, then babbling.
        babbling: Of the random actions about the teacher's.
        babbling_s: Their correlation time.
        action: The prior on an action, about the teacher's latent.
        observation: Evidence: the latent posture is the teacher's.
        gyro: Evidence: the trunk does not turn, in rad/s.
        pressure: Evidence: the pressure differences are 0, in shares of the robot's weight.
        shrinkage: As in `ForwardModel.fit`. At 0 the components have maximum likelihood, as in the paper.
        most_components: Its `max_size`.
    """

    seed: int = 0
    bootstrap: int = 20
    babbling: tuple[float, float] = (0.15, 0.12)
    babbling_s: float = 2.0
    action: tuple[float, float] = (0.15, 0.2)
    observation: tuple[float, float] = (0.3, 1.0)
    gyro: float = 0.5
    pressure: float = 0.1
    shrinkage: float | None = 0.0
    most_components: int | None = None
